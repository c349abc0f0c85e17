import { EMPTY } from "../base/vectors.ts";
import { type Chunk, type Issued, widthOf } from "../engine/chunk.ts";
import type { Loss } from "../losses/loss.ts";
import { rivalOf } from "./summarise.ts";
import type { Rival } from "./summary.ts";

/** Sets one part beside a hub's own ensemble, on the rows that both forecast and that have an outcome. */
export class PublishedTally {
  private name: string | undefined;
  private rows = 0;
  private readonly bySeries = new Map<string, [number, number]>();

  constructor(private readonly loss: Loss) {}

  add(chunk: Chunk, { combined }: Issued): void {
    const { published, actual, series, levels = EMPTY } = chunk;
    if (!published) return;
    const target = { width: widthOf(chunk), levels, outcome: new Float64Array(1) };
    this.name = published.name;
    for (let row = 0; row < chunk.length; row++) {
      target.outcome[0] = actual[row];
      const at = row * target.width;
      if (Number.isNaN(actual[row] + combined[at] + published.forecasts[at])) continue;
      const [ours, theirs] = this.bySeries.get(series?.[row] ?? "") ?? [0, 0];
      const lossOf = (forecasts: Float64Array): number => this.loss.value(forecasts, at, target);
      this.bySeries.set(series?.[row] ?? "", [ours + lossOf(combined), theirs + lossOf(published.forecasts)]);
      this.rows++;
    }
  }

  rivals(): Rival[] {
    return rivalOf({ kind: "published", name: this.name }, this.rows, [...this.bySeries.values()]);
  }
}
