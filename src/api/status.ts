import { SafehedgeError } from "../base/errors.ts";
import { type Status, statusOf } from "../jobs/daily/status.ts";
import { Outputs } from "../node/outputs.ts";
import { readStateFile, stateName } from "../node/state-file.ts";
import { commandOf } from "./command.ts";
import { reportDestination } from "./destinations.ts";
import { type Caller, COMBINE, checkOptions, type ReportOptions, STATUS } from "./options.ts";
import { withRebuild } from "./rebuild.ts";

export interface StatusResult {
  readonly summary: Status;
  /** One HTML document, with `report: true`. */
  readonly report?: string;
}

/** How a daily job stands. It takes no lock, and changes nothing. */
export async function status(state: string, options: ReportOptions = {}, caller: Caller = {}): Promise<StatusResult> {
  checkOptions({ state: state ?? null }, COMBINE);
  checkOptions(options, STATUS);
  const stored = readStateFile(state);
  if (!stored) {
    throw new SafehedgeError("state", {
      cause: `There is no state ${state}`,
      remedies: [{ advice: "Check its name, or make it with a first run of combine" }],
    });
  }
  return Outputs.during([state], async (outputs) => {
    const report = await reportDestination(outputs, options.report);
    const found = await statusOf(stored, stateName(state), report?.watch);
    const alerts = withRebuild(found.status.alerts, state, stored.header);
    report?.combined({ ...found.summary, alerts }, commandOf("status", [state], options, caller));
    await outputs.publish();
    return { summary: { ...found.status, alerts }, report: report?.html };
  });
}
