import { type Command, InvalidArgumentError, Option } from "commander";
import { COMMON_PARAMETERS, type Options } from "../engine/options.ts";
import type { Method } from "../methods/method.ts";
import type { Mixture, Parameter } from "../methods/parameter.ts";
import { flagOf } from "../report/command.ts";

/** Flags as commander hands them over. */
export type Flags = Record<string, unknown>;

export function parseNumber(text: string): number {
  const value = text.trim() === "" ? Number.NaN : Number(text);
  if (Number.isNaN(value)) throw new InvalidArgumentError("It must be a number.");
  return value;
}

/** A separator belongs to a name inside brackets, as in ARIMA(1,1,1), and after a backslash. */
function splitAt(separator: "," | "=", text: string): string[] {
  const outside = new RegExp(String.raw`(?<!\\)${separator}(?![^()[\]]*[)\]])`);
  return text.split(outside).map((name) => name.replaceAll(`\\${separator}`, separator));
}

/** Names separated by commas. The flag may also be repeated. */
export function parseList(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...splitAt(",", text).map((name) => name.trim())];
}

/** Each new name by the old one. The flag may be repeated. */
export function parseRenames(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const given = splitAt(",", text).map((pair) => splitAt("=", pair).map((name) => name.trim()));
  const pairs = [...Object.entries(earlier), ...given];
  if (
    pairs.some((pair) => pair.length !== 2 || pair.includes("")) ||
    new Set(pairs.map(([old]) => old)).size < pairs.length
  )
    throw new InvalidArgumentError("It must give an old name one new name, such as arima=sarima.");
  return Object.fromEntries(pairs);
}

const PAIR = /^\s*(.+?)\s*=\s*([-+]?[\d.]+(?:e[-+]?\d+)?)\s*$/i;

function parseMixture(text: string): Mixture {
  const pairs = splitAt(",", text).map((pair) => PAIR.exec(pair));
  const weights = new Map(pairs.map((pair) => [pair?.[1], Number(pair?.[2])]));
  if (pairs.includes(null) || weights.size < pairs.length) {
    throw new InvalidArgumentError("It must give each name one weight, such as a=0.7,b=0.3.");
  }
  return Object.fromEntries(weights);
}

const PARSERS: Record<string, [string, (text: string) => unknown]> = {
  number: ["<number>", parseNumber],
  word: ["<name>", (text) => text],
  mixture: ["<weights>", parseMixture],
  baseline: ["<baseline>", (text) => (PAIR.test(splitAt(",", text)[0]) ? parseMixture(text) : text)],
  block: ["<rows|period>", (text) => (Number.isNaN(Number(text)) ? text : parseNumber(text))],
  range: ["<lo,hi>", (text) => text.split(",").map(parseNumber)],
};

/** Adds one option of the library as a flag, under a heading of the help. */
export function addParameter(command: Command, name: string, { kind, help }: Parameter, heading: string): void {
  const flag = flagOf(name);
  if (kind === "switch") {
    const [on, off] = [new Option(flag, help), new Option(`--no-${flag.slice(2)}`, `turn off ${help}`)];
    // The help shows the form that changes the default.
    const onByDefault = help.endsWith("(default: on)");
    if (onByDefault) off.description = `without ${help.replace(" (default: on)", "")}`;
    else off.description = `never ${help.replace(/ \(default.*/, "")}`;
    command.addOption(on.hideHelp(onByDefault).helpGroup(heading));
    command.addOption(off.hideHelp(!help.includes("(default: on")).helpGroup(heading));
  } else {
    const [placeholder, parse] = PARSERS[name] ?? PARSERS[kind];
    command.addOption(new Option(`${flag} ${placeholder}`, help).argParser(parse).helpGroup(heading));
  }
}

export interface MethodFlags {
  /** The methods on offer, whose parameters become flags. */
  readonly methods: readonly Method[];
  /** The default method, for the help. Left out, there is no `--method`. */
  readonly method?: string;
  /** Common options that this command lacks. */
  readonly omit?: readonly (keyof typeof COMMON_PARAMETERS)[];
  /** Help for common options that mean something else here. */
  readonly help?: Partial<Record<keyof typeof COMMON_PARAMETERS, string>>;
}

/** Adds `--method`, the common options and the methods' parameters. Returns what reads them back as options. */
export function addMethodFlags(
  command: Command,
  { methods, method, omit = [], help = {} }: MethodFlags,
): (flags: Flags) => Options {
  const names: string[] = [];
  if (method !== undefined) {
    names.push("method");
    command.addOption(
      new Option("--method <name>", `one of the methods below (default: ${method})`).helpGroup("Combining:"),
    );
    const lines = methods.map(({ name, summary }) => `  ${name.padEnd(19)}${summary}`);
    command.addHelpText("after", `\nMethods:\n${lines.join("\n")}`);
  }
  for (const name of Object.keys(COMMON_PARAMETERS) as (keyof typeof COMMON_PARAMETERS)[]) {
    if (omit.includes(name)) continue;
    names.push(name);
    const parameter = COMMON_PARAMETERS[name];
    addParameter(command, name, { ...parameter, help: help[name] ?? parameter.help }, "Combining:");
  }
  for (const name of new Set(methods.flatMap(({ parameters }) => Object.keys(parameters ?? {})))) {
    names.push(name);
    addParameter(command, name, describeUses(name, methods), "Parameters of methods:");
  }
  return (flags) => Object.fromEntries(names.map((name) => [name, flags[name]]));
}

/** A parameter with each of its meanings, and the methods that give it that meaning. */
function describeUses(name: string, methods: readonly Method[]): Parameter {
  const uses = methods.flatMap(({ name: method, parameters }) =>
    parameters?.[name] ? [{ method, ...parameters[name] }] : [],
  );
  if (uses[0].kind === "switch") return uses[0];
  const takers = (help: string): string =>
    uses
      .filter((use) => use.help === help)
      .map(({ method }) => method)
      .join(", ");
  const meanings = [...new Set(uses.map(({ help }) => help))].map((help) => `${takers(help)}: ${help}`);
  return { ...uses[0], help: meanings.join("\n") };
}
