import type { Loss } from "../../losses/loss.ts";
import type { Past } from "./past.ts";

/** From this scored round on, counted from 0, a sequence follows this expert. */
export interface Stint {
  readonly from: number;
  readonly expert: number;
}

/** Sequences that begin alike share their earlier stints, so memory does not grow with rounds times switches. */
interface Chain extends Stint {
  readonly before: Chain | undefined;
}

/**
 * The best sequence of single experts with at most `switches` changes, and the least total loss for every number of
 * changes up to that. It is dynamic programming, in O(rounds × experts × switches).
 */
export function bestSequence(past: Past, loss: Loss, switches: number): { stints: Stint[]; totals: number[] } {
  const experts = past.experts.length;
  const layers = Math.min(switches, past.length - 1) + 1;
  // By switches allowed, then by the expert followed last: the least loss, and that expert's stint.
  const cost = new Float64Array(layers * experts);
  const from = new Int32Array(layers * experts);
  const before = new Array<Chain | undefined>(layers * experts).fill(undefined);
  const leaders = new Int32Array(layers);
  const losses = new Float64Array(experts);
  const chainOf = (layer: number): Chain => {
    const at = layer * experts + leaders[layer];
    return { from: from[at], expert: leaders[layer], before: before[at] };
  };

  past.forEach((round, index) => {
    for (let i = 0; i < experts; i++) losses[i] = loss.value(round.forecasts, i * round.width, round);
    for (let layer = layers - 1; layer >= 0; layer--) {
      const start = layer * experts;
      const entry = layer > 0 ? cost[start - experts + leaders[layer - 1]] : Infinity;
      let chain: Chain | undefined;
      let leader = 0;
      for (let i = 0; i < experts; i++) {
        if (entry < cost[start + i]) {
          chain ??= chainOf(layer - 1);
          cost[start + i] = entry;
          from[start + i] = index;
          before[start + i] = chain;
        }
        cost[start + i] += losses[i];
        if (cost[start + i] < cost[start + leader]) leader = i;
      }
      leaders[layer] = leader;
    }
  });

  const stints: Stint[] = [];
  for (let chain: Chain | undefined = chainOf(layers - 1); chain; chain = chain.before) {
    stints.push({ from: chain.from, expert: chain.expert });
  }
  return { stints: stints.reverse(), totals: Array.from(leaders, (leader, layer) => cost[layer * experts + leader]) };
}
