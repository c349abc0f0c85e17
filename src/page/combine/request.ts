import type { CombineOptions } from "../../api/options.ts";
import { commandFor } from "../../report/command.ts";

/** A run of `combine`, as the form describes it. */
export interface Request {
  readonly files: readonly File[];
  readonly options: CombineOptions;
}

/** The command line that gives the same result. */
export function commandOf({ files, options }: Request): string {
  const names = files.map(({ name }) => name);
  return commandFor("combine", names, { ...options, report: "report.html" });
}
