import type { AutoOptions } from "./auto.ts";
import type { ExponentialOptions } from "./exponential-weights.ts";
import type { Method } from "./method.ts";
import type { OperaOptions } from "./opera.ts";
import type { PaperOptions } from "./paper.ts";
import type { Mixture } from "./parameter.ts";

/** The parameters of all methods. Each method refuses those that it does not take. */
export interface MethodOptions extends AutoOptions, ExponentialOptions, OperaOptions, PaperOptions {
  /** Starting weights; for the paper's algorithms, the mixture D. */
  prior?: Mixture;
  /** The gradient trick, for rules that take unbounded gains. On by default. */
  gradient?: boolean;
  /** The rule inside a wrapper. */
  inner?: string | Method;
}
