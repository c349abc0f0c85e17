import type { Entry } from "./contest.ts";

/** The chance that is accepted of calling some method better when none is. */
export const SIGNIFICANCE = 0.05;
/** A smaller share of the baseline's loss is a tie. */
const TIE = 0.0005;

/** Whether any method that could really have been run beat the baseline. */
export interface Verdict {
  /** `better`: by more than chance would give; `unclear`: by what may be chance; `none`: no method did. */
  readonly finding: "better" | "unclear" | "none";
  /** The method with the least loss. */
  readonly best: string;
  /** The methods whose gain passes the test once the number tried is allowed for (Holm, 1979), least loss first. */
  readonly significant: readonly string[];
}

/** The entries come least loss first. */
export function judge(entries: readonly Entry[]): Verdict {
  const methods = entries.filter(({ hindsight }) => !hindsight);
  const isAhead = ({ relativeLoss }: Entry): boolean => (relativeLoss ?? 1) < 1 - TIE;
  const pValueOf = (entry: Entry): number => (isAhead(entry) ? (entry.test?.pValue ?? 1) : 1);
  const tested = methods.filter(({ test }) => test !== null).sort((a, b) => pValueOf(a) - pValueOf(b));
  const failure = tested.findIndex((entry, rank) => pValueOf(entry) * (tested.length - rank) > SIGNIFICANCE);
  const passed = failure < 0 ? tested : tested.slice(0, failure);
  return {
    finding: passed.length > 0 ? "better" : isAhead(methods[0]) ? "unclear" : "none",
    best: methods[0].name,
    significant: methods.filter((entry) => passed.includes(entry)).map(({ name }) => name),
  };
}
