import type { Options } from "../../engine/options.ts";
import type { LayoutOptions } from "../../layouts/dataset.ts";
import { commandLine } from "../../report/command.ts";

/** A run of `combine`, as the form describes it. */
export interface Request {
  readonly files: readonly File[];
  readonly layout: LayoutOptions;
  readonly options: Options;
}

/** The command line that gives the same result. */
export function commandOf({ files, layout, options }: Request): string {
  const flags = Object.entries({ ...layout, ...options }).flatMap(([name, value]) => {
    if (typeof value === "boolean") return value ? `--${name}` : `--no-${name}`;
    return value === undefined ? [] : [`--${name}`, String(value)];
  });
  return commandLine(["combine", ...files.map(({ name }) => name), ...flags, "--report", "report.html"]);
}
