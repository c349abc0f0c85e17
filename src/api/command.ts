import { commandFor } from "../report/command.ts";
import type { Caller } from "./options.ts";

const DESTINATIONS = ["out", "weights", "report", "submission"];

/** What a report names as the command behind it. A command line has no results in memory, and no methods of its own. */
export function commandOf(job: string, inputs: readonly string[], options: object, caller: Caller): string {
  const nameOf = (value: unknown): unknown => (value as { name?: string })?.name ?? value;
  const flags = Object.entries(options).flatMap(([option, value]) => {
    if (DESTINATIONS.includes(option) && typeof value === "boolean") return [];
    if (option === "methods") return [[option, value?.map(nameOf)]];
    return [[option, option === "method" || option === "inner" ? nameOf(value) : value]];
  });
  return caller.command ?? commandFor(job, inputs, Object.fromEntries(flags));
}
