/** What went wrong, for programs that react to a refusal. */
export type ErrorCode =
  /** An option is unknown, out of range or at odds with another. */
  | "option"
  /** A forecast, outcome or file cannot be used. */
  | "input"
  /** The input is past a documented limit. */
  | "limit"
  /** No pending forecast has this id: it was scored, given up or never issued. */
  | "not-pending"
  /** A snapshot or state file is damaged, newer, locked or made with other settings. */
  | "state"
  /** An output cannot be written. */
  | "output"
  /** A strict job has alerts. */
  | "alert";

export type OptionValue = string | number | boolean | readonly (string | number)[] | Readonly<Record<string, number>>;

/** One way to settle a problem. Options go by their names in the library, and no text spells one. */
export interface Remedy {
  /** What to do, or when this is the right answer, such as `If each day is forecast at once`. No full stop. */
  readonly advice: string;
  /** Options to give, with values that work as they stand. */
  readonly set?: Readonly<Record<string, OptionValue>>;
  /** Options to leave out. */
  readonly unset?: readonly string[];
  /** An option whose value only the user knows, with the likely values if there are any. */
  readonly choose?: { readonly option: string; readonly among?: readonly string[] };
}

/** One thing that stands in the way of a job. */
export interface Problem {
  /** Such as `sales.csv, row 12`. */
  readonly place?: string;
  /** The input column that it is about, for interfaces that can point at one. */
  readonly column?: string;
  /** The option at fault. The cause then goes on from its name, as in `must be a number`. */
  readonly option?: string;
  /** No full stop. */
  readonly cause: string;
  /** The likeliest first. */
  readonly remedies?: readonly Remedy[];
}

/** How an interface writes an option: its name alone, or with a value. */
export type Spelling = (option: string, value?: OptionValue) => string;

const asProperty: Spelling = (option, value) =>
  value === undefined ? `the option ${option}` : `${option}: ${JSON.stringify(value)}`;

function wordRemedy({ advice, set = {}, unset = [], choose }: Remedy, spell: Spelling): string {
  const given = Object.entries(set).map(([option, value]) => spell(option, value));
  const among = choose?.among?.length ? ` (${choose.among.slice(0, 12).map(quote).join(", ")})` : "";
  const steps = [
    given.length > 0 ? `give ${given.join(" and ")}` : "",
    choose ? `use ${spell(choose.option)}${among}` : "",
    unset.length > 0 ? `leave out ${unset.map((option) => spell(option)).join(" and ")}` : "",
  ].filter(Boolean);
  return steps.length > 0 ? `${advice}: ${steps.join(", and ")}.` : `${advice}.`;
}

/** A problem in sentences, with options as one interface spells them. */
export function wordProblem({ place, option, cause, remedies = [] }: Problem, spell = asProperty): string {
  const subject = option === undefined ? "" : `${spell(option).replace(/^the /, place ? "the " : "The ")} `;
  const sentences = remedies.map((remedy) => wordRemedy(remedy, spell));
  return [`${place ? `${place}: ` : ""}${subject}${cause}.`, ...sentences].join(" ");
}

/** A refusal that the caller can mend. Its message words the problems for a program; other interfaces word them anew. */
export class SafehedgeError extends Error {
  override readonly name = "SafehedgeError";
  readonly problems: readonly Problem[];

  /** Where no option is involved, whole sentences may stand for the problem. */
  constructor(
    readonly code: ErrorCode,
    given: string | Problem | readonly Problem[],
  ) {
    const problems = typeof given === "string" ? [{ cause: given.replace(/\.$/, "") }] : [given].flat();
    super(problems.map((problem) => wordProblem(problem)).join(" "));
    this.problems = problems;
  }
}

/** Users' text inside a message: quoted, shortened and free of control characters. */
export function quote(text: unknown): string {
  const whole = String(text);
  return JSON.stringify(whole.length > 60 ? `${whole.slice(0, 57)}...` : whole);
}
