import { counted } from "../base/text.ts";
import { takeWithin } from "./packing.ts";
import type { Ranked, Ranking } from "./report.ts";

const RANKING_BYTES = 150_000;

/** On a log scale, so that half the loss and twice the loss are equally far from the baseline. */
export function edgeOf(relativeLoss: number | null): number | null {
  return relativeLoss === null ? null : -Math.log2(Math.max(relativeLoss, 1e-9));
}

/** Best first. Of thousands of experts the worst are dropped, and the text says so. */
export function ranking(title: string, about: string, head: readonly string[], rows: readonly Ranked[]): Ranking {
  const ordered = rows.toSorted((a, b) => (b.edge ?? -Infinity) - (a.edge ?? -Infinity) || 0);
  const fitting = takeWithin(ordered, RANKING_BYTES).length;
  const kept = ordered.filter(({ kind }, rank) => rank < fitting || kind !== "expert");
  const dropped = ordered.length - kept.length;
  const note = dropped > 0 ? ` The worst ${counted(dropped, "expert")} are not listed.` : "";
  return { title, about: about + note, head, rows: kept };
}
