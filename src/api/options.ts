import type { CompareOptions as ContestOptions } from "../analysis/compare/contest.ts";
import { type Problem, quote, SafehedgeError } from "../base/errors.ts";
import { COMMON_PARAMETERS, type Options } from "../engine/options.ts";
import type { OutputFormat } from "../formats/table.ts";
import { PERIODS } from "../layouts/dataset.ts";
import type { HubOptions } from "../layouts/hub/open-hub.ts";
import { choice, numeric, type Parameter, toggle } from "../methods/parameter.ts";
import { methods } from "../methods/table.ts";

/** How the input is read. */
export type InputOptions = Omit<
  HubOptions,
  "loss" | "block" | "partial" | "namedOutcomes" | "knownExperts" | "remembered" | "datesMustBeExact"
>;

/** A path (`-` is standard output), `true` for the result itself, or `false` for nowhere. */
export type Destination = string | boolean;

export interface ReportOptions {
  /** A report with charts, as one HTML file. Default: none. */
  report?: Destination;
}

interface JobOptions extends InputOptions, ReportOptions {
  /** Used by `compare`. Default: for large inputs, the cores up to 4. */
  threads?: number;
}

export interface CombineOptions extends Options, JobOptions {
  /** The combined forecasts. Default: in the result. */
  out?: Destination;
  /** The format of the file `out`, whatever its name. */
  outFormat?: OutputFormat;
  /** The weights behind each forecast. Default: none. */
  weights?: Destination;
  /** A hub's submission; a path names its folder. Default: in the result. */
  submission?: Destination;
  /** Continue from this file, and store the state there for the next run. */
  state?: string;
  /** With `state`: forecast, and leave the state as it is. */
  dryRun?: boolean;
  /** With `state`: each new name of an expert by its old one. It keeps its record. */
  rename?: Readonly<Record<string, string>>;
  /** Any alert ends the job in an `AlertError`, before anything is written. */
  strict?: boolean;
}

export interface CompareOptions extends ContestOptions, JobOptions {}

/** What a program may add to a job beside its options. */
export interface Caller {
  /** Called often, with the stage's share that is done, from 0 to 1. The job waits for it, and ends if it throws. */
  progress?(stage: string, share: number, rounds: number): void | Promise<void>;
  /** What a report names as the command behind it. Default: the command line that does the same. */
  readonly command?: string;
}

type Check = Pick<Parameter, "expected" | "accepts">;
type Checks<T> = Record<keyof T, Check>;

const MOST_THREADS = 64;

const isText = (value: unknown): boolean => typeof value === "string";
const isRecord = (value: unknown): value is object => Object.prototype.toString.call(value) === "[object Object]";
const text: Check = { expected: "text", accepts: isText };
const names: Check = { expected: "a list of names", accepts: (value) => Array.isArray(value) && value.every(isText) };
const path: Check = { expected: "a path", accepts: (value) => isText(value) && value !== "" };
const destination: Check = {
  expected: "a path, true or false",
  accepts: (value) => path.accepts(value) || typeof value === "boolean",
};
/** Whoever uses the option knows best which values it takes. */
const checkedLater: Check = { expected: "", accepts: () => true };

const INPUT: Checks<InputOptions> = {
  actual: text,
  time: text,
  series: names,
  cutoff: text,
  window: text,
  horizon: text,
  model: text,
  value: text,
  quantile: text,
  category: text,
  poolBy: text,
  finalZeros: choice("", ["unknown", "real"]),
  align: choice("", [...PERIODS, "none"]),
  experts: names,
  exclude: names,
  format: choice("", ["csv", "parquet", "arrow", "xlsx", "json", "jsonl"]),
  encoding: text,
  separator: text,
  decimal: choice("", [".", ","]),
  dates: choice("", ["dmy", "mdy", "ymd"]),
  sheet: text,
  missing: {
    expected: "text, a number or a list of them",
    accepts: (value) => [value].flat().every((marker) => isText(marker) || typeof marker === "number"),
  },
  modelId: text,
  minTeams: checkedLater,
  round: text,
};

export const STATUS: Checks<ReportOptions> = { report: destination };

const JOB: Checks<JobOptions> = {
  ...INPUT,
  ...STATUS,
  threads: numeric(
    "",
    `a whole number from 1 to ${MOST_THREADS}`,
    (count) => Number.isInteger(count) && count >= 1 && count <= MOST_THREADS,
  ),
};

/** The common options, and the parameters of every method. */
const COMBINING = Object.fromEntries(
  [COMMON_PARAMETERS, ...methods.map(({ parameters }) => parameters ?? {})]
    .flatMap(Object.keys)
    .map((name) => [name, checkedLater]),
);

const COMBINE_ONLY: Checks<Omit<CombineOptions, keyof Options | keyof JobOptions>> = {
  out: destination,
  outFormat: choice("", ["csv", "jsonl", "parquet", "arrow"]),
  weights: destination,
  submission: destination,
  state: { expected: "the path of a file", accepts: (value) => path.accepts(value) && value !== "-" },
  dryRun: toggle(""),
  rename: {
    expected: "each new name by the old one",
    accepts: (value) => isRecord(value) && Object.values(value).every((name) => isText(name) && name !== ""),
  },
  strict: toggle(""),
};

export const COMBINE = { ...COMBINING, method: checkedLater, ...JOB, ...COMBINE_ONLY };
export const COMPARE = { ...COMBINING, methods: checkedLater, oracles: toggle(""), switches: checkedLater, ...JOB };

/** Refuses every option that is unknown or of the wrong kind, before any file is touched. */
export function checkOptions(options: object, checks: Readonly<Record<string, Check>>): void {
  if (!isRecord(options)) throw new SafehedgeError("option", `The options must be an object, not ${shown(options)}.`);
  const problems = Object.entries(options).flatMap(([option, value]): Problem[] => {
    if (!Object.hasOwn(checks, option)) return [unknownOption(option, Object.keys(checks))];
    const { expected, accepts } = checks[option];
    return value === undefined || accepts(value) ? [] : [{ option, cause: `must be ${expected}, not ${shown(value)}` }];
  });
  if (problems.length > 0) throw new SafehedgeError("option", problems);
}

function shown(value: unknown): string {
  if (Array.isArray(value)) return "this list";
  return typeof value === "string" ? quote(value) : String(value);
}

function unknownOption(option: string, known: readonly string[]): Problem {
  const letters = (name: string): string => name.toLowerCase().replace(/[^a-z]|s$/g, "");
  const meant = known.find((name) => letters(name) === letters(option));
  return {
    cause: `There is no option ${quote(option)}`,
    remedies: [{ advice: meant ? `Spell it ${quote(meant)}` : "Check its spelling" }],
  };
}

/** The options that say how to combine, without those for reading and writing. */
export function combiningOptions<T extends object>(options: T): T {
  const concernsFiles = (name: string): boolean =>
    !Object.hasOwn(COMBINING, name) && (Object.hasOwn(JOB, name) || Object.hasOwn(COMBINE_ONLY, name));
  return Object.fromEntries(Object.entries(options).filter(([name]) => !concernsFiles(name))) as T;
}

/** The options that say how to read the input. */
export function inputOptions(options: InputOptions): InputOptions {
  return Object.fromEntries(
    Object.entries(options).filter(([name, value]) => Object.hasOwn(INPUT, name) && value !== undefined),
  );
}

/** Refuses options that would have no effect. */
export function refuseIdle<T>(options: T, idle: readonly (keyof T & string)[], cause: string): void {
  const given = idle.filter((option) => options[option] !== undefined && options[option] !== false);
  if (given.length === 0) return;
  throw new SafehedgeError(
    "option",
    given.map((option) => ({ option, cause, remedies: [{ advice: "To run without it", unset: [option] }] })),
  );
}
