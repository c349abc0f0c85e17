import { SafehedgeError } from "../base/errors.ts";
import { type Status, statusOf } from "../jobs/daily/status.ts";
import { readStateFile, stateName } from "../node/state-file.ts";
import { COMBINE, checkOptions } from "./options.ts";

export interface StatusResult {
  readonly summary: Status;
}

/** How a daily job stands. It takes no lock, and changes nothing. */
export async function status(state: string): Promise<StatusResult> {
  checkOptions({ state: state ?? null }, COMBINE);
  const stored = readStateFile(state);
  if (!stored) {
    throw new SafehedgeError("state", {
      cause: `There is no state ${state}`,
      remedies: [{ advice: "Check its name, or make it with a first run of combine" }],
    });
  }
  return { summary: (await statusOf(stored, stateName(state))).status };
}
