import type { Comparison, Entry } from "../analysis/compare/contest.ts";
import { SIGNIFICANCE } from "../analysis/compare/verdict.ts";
import { counted, figure, percent } from "../base/text.ts";
import { baselineName, largestWeights } from "./words.ts";

// A comparison in sentences, shared by the terminal and the report.

function gainOf({ relativeLoss }: Entry): string {
  const gain = 1 - (relativeLoss ?? 1);
  return `${percent(Math.abs(gain), Math.abs(gain) < 0.005 ? 2 : 1)} ${gain < 0 ? "more" : "less"}`;
}

export function pValueText({ test }: Entry): string {
  return test === null ? "-" : test.pValue < 0.001 ? "<0.001" : test.pValue.toFixed(3);
}

/** Whether anything beat the baseline, and what to do about it. */
export function findingLines({ entries, settings, verdict: { finding, best, significant } }: Comparison): string[] {
  const baseline = baselineName(settings);
  const entryOf = (name: string): Entry | undefined => entries.find((one) => one.name === name && !one.hindsight);
  const leader = entryOf(best) as Entry;
  const over = `over ${counted(leader.scored, "round")}`;
  if (finding === "none") {
    return [`Nothing beats ${baseline} on these data: no method had less ${settings.loss} loss ${over}.`];
  }
  const lead = `${best} had ${gainOf(leader)} ${settings.loss} loss than ${baseline} ${over}`;
  const doubt = leader.test ? "that may be chance" : "the history is too short to tell that from chance";
  const lines =
    finding === "unclear"
      ? [`Nothing clearly beats ${baseline}: ${lead}, but ${doubt}.`]
      : significant.includes(best)
        ? [`The best method: ${lead}.`, `Better than ${baseline} by more than chance: ${significant.join(", ")}.`]
        : [
            `The best method: ${lead}, though ${doubt}.`,
            `Smaller gains, but beyond chance: ${significant.join(", ")}.`,
          ];
  const auto = entryOf("auto");
  if (auto && auto !== leader) {
    lines.push(`The default, auto, had ${gainOf(auto)}. A winner picked afterwards tends to do less well later.`);
  }
  return lines;
}

/** Who was left out and why. Methods that share a reason share a line. */
export function skippedLines({ skipped }: Comparison): string[] {
  const names = new Map<string, string[]>();
  for (const { name, reason } of skipped) {
    const general = reason.replace(`method ${name} `, "method ");
    names.set(general, [...(names.get(general) ?? []), name]);
  }
  return [...names].map(([reason, who]) => `Skipped ${who.join(", ")}: ${reason}`);
}

/** How to read the table. */
export function legendLines({ entries, settings }: Comparison): string[] {
  const baseline = baselineName(settings);
  const test = entries.find((entry) => entry.test)?.test;
  const lines = [
    `Worst trail: the furthest that a series fell below half of its best lead over ${baseline}, in bad rounds.`,
  ];
  const netted = entries.filter(({ net }) => net).map(({ name }) => name);
  if (netted.length > 0 && entries.some(({ net, hindsight }) => !net && !hindsight)) {
    lines.push(
      `Only ${netted.join(" and ")} ran inside the safety net. The others ran as they are known elsewhere, with no promise.`,
    );
  }
  if (test) {
    const sample = test.over === "time" ? counted(test.observations, "forecast time") : `${test.observations} series`;
    const overlap = test.overlap > 0 ? `, allowing for outcomes ${counted(test.overlap, "step")} late` : "";
    lines.push(
      `p: Diebold–Mariano test against ${baseline}, over ${sample}${overlap}.`,
      `"More than chance" means p below ${SIGNIFICANCE} after allowing for the number of methods tried.`,
    );
  }
  if (entries.some(({ hindsight }) => hindsight)) {
    lines.push("Hindsight rows chose after seeing every outcome, so nobody could have issued them.");
  }
  return lines;
}

/** With one series, what each oracle chose. */
export function choiceLines({ name, choices }: Entry): string[] {
  if (choices?.length !== 1) return [];
  const [{ weights = {}, sequence }] = choices;
  if (sequence) {
    const stints = sequence.slice(0, 8).map(({ from, expert }) => `${expert} from round ${figure(from + 1)}`);
    return [`The ${name}: ${stints.join(", ")}${sequence.length > stints.length ? ", ..." : "."}`];
  }
  const used = Object.entries(weights).filter(([, weight]) => Math.abs(weight) >= 0.005);
  if (used.length === 1 && used[0][1] === 1) return [`The ${name}: ${used[0][0]}.`];
  const shown = Object.fromEntries(used.sort((a, b) => Math.abs(b[1]) - Math.abs(a[1])).slice(0, 6));
  return [`The ${name}: ${largestWeights(shown, 6)}${used.length > 6 ? ", ..." : "."}`];
}
