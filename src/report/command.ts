// Options as a command line spells them, for the command under a report and for those that settle a refusal.
import type { OptionValue } from "../base/errors.ts";
import { UNPRINTABLE } from "../base/unprintable.ts";

const MOST_CHARACTERS = 4000;

export function flagOf(option: string): string {
  return `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

const escapeCommas = (name: unknown): string => String(name).replaceAll(",", "\\,");

/** One text for each time that the flag is given. */
function flagValues(value: OptionValue): string[] {
  if (typeof value !== "object") return [String(value)];
  if (!Array.isArray(value)) {
    const entries = Object.entries(value);
    if (entries.every(([, given]) => typeof given === "number"))
      return entries.length > 0 ? [entries.map(([name, weight]) => `${escapeCommas(name)}=${weight}`).join()] : [];
    return entries.map((names) => names.map((name) => escapeCommas(name).replaceAll("=", "\\=")).join("="));
  }
  // Brackets and backslashes can hide the comma after a name.
  return value.length === 0 || value.some((name) => /[,()[\]\\]/.test(String(name)))
    ? value.map(escapeCommas)
    : [value.join()];
}

/** The arguments that give an option this value. */
export function argumentsOf(option: string, value: OptionValue): string[] {
  const flag = flagOf(option);
  if (typeof value === "boolean") return [value ? flag : `--no-${flag.slice(2)}`];
  return flagValues(value).flatMap((text) => (/^-./s.test(text) ? [`${flag}=${text}`] : [flag, text]));
}

function inQuotes(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

function shellWord(text: string): string {
  if (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(text)) return text;
  if (text.search(UNPRINTABLE) < 0) return inQuotes(text);
  // What must not reach a terminal is made by printf, the one way that every POSIX shell has.
  const octal = (character: string): string =>
    Array.from(new TextEncoder().encode(character), (byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
  return `"$(printf ${inQuotes(text.replace(/^-|[\\%!]/g, octal).replace(UNPRINTABLE, octal))})"`;
}

/** Arguments as a POSIX shell would take them. */
export function shellWords(args: readonly string[]): string {
  return args.map(shellWord).join(" ");
}

/** The command for a report, with the middle of a very long one left out. */
export function commandLine(args: readonly string[]): string {
  const line = shellWords(["safehedge", ...args]);
  return line.length > MOST_CHARACTERS
    ? `${line.slice(0, MOST_CHARACTERS / 2)} … ${line.slice(-MOST_CHARACTERS / 2)}`
    : line;
}

/** The command line that runs a job on these inputs with these options. */
export function commandFor(job: string, inputs: readonly string[], options: object): string {
  const flags = Object.entries(options).flatMap(([name, value]) =>
    value === undefined ? [] : argumentsOf(name, value),
  );
  return commandLine([job, ...inputs.map((name) => name.replace(/^-(?=.)/s, "./-")), ...flags]);
}
