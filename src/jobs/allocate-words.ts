import { counted, figure } from "../base/text.ts";
import { rangeOf } from "../engine/game.ts";
import type { Comparator } from "../engine/regrets.ts";
import type { Settings } from "../engine/settings.ts";
import type { AllocationSummary } from "./allocate.ts";
import { baselineName } from "./words.ts";

// Allocations in words, shared by the terminal, the report and the page.

/** A regret or a bound, without the dust that rounding leaves where it is exactly 0. */
export function regretText(regret: number | null, width = 1): string {
  return figure(regret !== null && Math.abs(regret) < 1e-9 * width ? 0 : regret);
}

/** Each regret's comparator by name. The mixture is left out where it is the average. */
export function comparatorNames(settings: Settings): [Comparator, string][] {
  const mixture = settings.baseline === "average" ? settings.prior && "the prior" : baselineName(settings);
  const names: [Comparator, string | undefined][] = [
    ["best", "the best expert"],
    ["average", "the average"],
    ["worst", "the worst expert"],
    ["mixture", mixture],
  ];
  return names.filter((pair): pair is [Comparator, string] => pair[1] !== undefined);
}

export const REGRET_MEANING = "A regret is how far we are behind, so a negative one is a lead.";

/** For each comparator: its name, the regret to it, and the proven limit. */
export function regretRows({ settings, regret, bounds }: AllocationSummary): string[][] {
  const [low, high] = rangeOf(settings);
  return comparatorNames(settings).map(([name, words]) => [
    words,
    regretText(regret[name], high - low),
    bounds[name] === null ? "none" : regretText(bounds[name], high - low),
  ]);
}

export function allocatorText({ method, inner, net }: Settings): string {
  return `${method}${inner ? ` over ${inner}` : ""}, ${net ? "inside the safety net" : "without the net"}`;
}

export function allocationPromise(settings: Settings): string {
  if (!settings.net) return "No promise: the net is off.";
  const [low, high] = rangeOf(settings);
  const allowed = `${figure(settings.budget * (high - low))} (${counted(settings.budget, "bad round")})`;
  return `Promise: never behind ${baselineName(settings)} by more than ${allowed}.`;
}

export function allocationVerdict({ rounds, total, baselineTotal, losses, settings }: AllocationSummary): string {
  if (rounds === 0) return "No row holds numbers yet, so nothing has been learned.";
  const [low, high] = rangeOf(settings);
  const gap = regretText(Math.abs(total - baselineTotal), rounds * (high - low));
  const baseline = baselineName(settings);
  const against =
    gap === "0" ? `the same as ${baseline}` : `${gap} ${total > baselineTotal ? "more" : "less"} than ${baseline}`;
  return `The weights ${losses ? "lost" : "gained"} ${figure(total)} over ${counted(rounds, "round")}, ${against}.`;
}
