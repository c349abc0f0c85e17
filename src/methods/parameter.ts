/** A weight for each expert by name. Those left out get none. */
export type Mixture = Readonly<Record<string, number>>;

/** An option of a method: what it means, and which values it takes. */
export interface Parameter {
  readonly help: string;
  /** How the command line spells a value. A switch is `--name` or `--no-name`. */
  readonly kind: "number" | "switch" | "word" | "mixture";
  /** Completes "must be ...". */
  readonly expected: string;
  accepts(value: unknown): boolean;
}

export function numeric(help: string, expected: string, accepts: (value: number) => boolean): Parameter {
  return { help, kind: "number", expected, accepts: (value) => typeof value === "number" && accepts(value) };
}

export function positive(help: string): Parameter {
  return numeric(help, "a number above 0", (value) => value > 0 && value < Infinity);
}

export function between(help: string, low: number, high: number): Parameter {
  return numeric(help, `a number from ${low} to ${high}`, (value) => value >= low && value <= high);
}

export function whole(help: string, least: number): Parameter {
  return numeric(help, `a whole number of at least ${least}`, (value) => Number.isSafeInteger(value) && value >= least);
}

export function toggle(help: string): Parameter {
  return { help, kind: "switch", expected: "true or false", accepts: (value) => typeof value === "boolean" };
}

export function choice(help: string, words: readonly string[]): Parameter {
  const expected = `one of: ${words.join(", ")}`;
  return { help, kind: "word", expected, accepts: (value) => words.includes(value as string) };
}

export function mixture(help: string): Parameter {
  return {
    help,
    kind: "mixture",
    expected: "weights by name that are not negative or all 0, such as a=0.7,b=0.3",
    accepts: isMixture,
  };
}

function isMixture(value: unknown): boolean {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return false;
  const weights = Object.values(value);
  return weights.every((weight) => Number.isFinite(weight) && weight >= 0) && weights.some((weight) => weight > 0);
}

export const prior = mixture("starting weights, such as a=0.7,b=0.3");
export const gradient = toggle("the gradient trick, which competes with every mixture of experts (default: on)");
/** The engine looks the name up, passes it as `context.inner`, and also accepts that method's parameters. */
export const inner: Parameter = {
  help: "the rule inside a wrapper (default: tuned ew)",
  kind: "word",
  expected: "the name of a method",
  accepts: (value) => typeof value === "string" || typeof value === "object",
};
