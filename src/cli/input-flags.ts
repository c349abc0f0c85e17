import { type Command, Option } from "commander";
import type { FormatOptions } from "../formats/table.ts";
import { PERIODS } from "../layouts/dataset.ts";
import { type Flags, parseList } from "./flags.ts";

function addAll<T>(command: Command, heading: string, options: readonly Option[]): (flags: Flags) => T {
  for (const option of options) command.addOption(option.helpGroup(heading));
  return (flags) =>
    Object.fromEntries(options.map((option) => [option.attributeName(), flags[option.attributeName()]])) as T;
}

/** Adds the flags that settle how a file is spelled. Returns what reads them back. */
export function addFormatFlags(command: Command): (flags: Flags) => FormatOptions {
  return addAll(command, "Reading files (rarely needed):", [
    new Option("--format <format>", "the input's format").choices(["csv", "parquet", "arrow", "xlsx", "json", "jsonl"]),
    new Option("--encoding <name>", "the text encoding, such as windows-1252 (default: UTF-8)"),
    new Option("--separator <character>", "what stands between cells"),
    new Option("--decimal <mark>", "the decimal mark").choices([".", ","]),
    new Option("--dates <order>", "the order of day, month and year").choices(["dmy", "mdy", "ymd"]),
    new Option("--missing <value>", "a further spelling of a missing value, such as -999").argParser(parseList),
    new Option("--sheet <name>", "the sheet of a workbook"),
  ]);
}

/** Adds the flags that name columns, and those of `addFormatFlags`. */
export function addLayoutFlags(command: Command): void {
  addAll(command, "Columns (usual names are recognised):", [
    new Option("--actual <column>", "the outcomes"),
    new Option("--time <column>", "the time that each row forecasts"),
    new Option("--series <columns>", "what tells series apart").argParser(parseList),
    new Option("--cutoff <column>", "when each forecast was made"),
    new Option("--window <column>", "or: which rows were forecast together, such as a fold"),
    new Option("--horizon <column>", "or: how many steps ahead each forecast was made"),
    new Option("--model <column>", "the expert of each row, in a long table"),
    new Option("--value <column>", "the forecast of each row, in a long table"),
    new Option("--quantile <column>", "the level of each row"),
    new Option("--category <column>", "the category of each row"),
    new Option("--pool-by <column>", "pool the series within the groups that this names"),
    new Option("--experts <names>", "use only these forecasts, whatever they look like").argParser(parseList),
    new Option("--exclude <names>", "leave these forecasts out").argParser(parseList),
    new Option("--final-zeros <kind>", "what the outcomes of 0 that end a series are").choices(["unknown", "real"]),
    new Option("--align <period>", "take times in the same period as one").choices([...PERIODS, "none"]),
  ]);
  addFormatFlags(command);
}
