import { type Problem, SafehedgeError } from "../../base/errors.ts";
import { EMPTY } from "../../base/vectors.ts";
import type { Chunk } from "../../engine/chunk.ts";
import type { Options } from "../../engine/options.ts";
import type { Plan } from "../../engine/settings.ts";
import type { Dataset, Rows } from "../../layouts/dataset.ts";
import { toPiece } from "../pieces.ts";
import { isDated } from "../plans.ts";
import { straddlingBlocks } from "./calendar-blocks.ts";
import { doubtfulGain, LEAST_DROP } from "./held-back.ts";
import { OrderedRows } from "./replays.ts";
import { SeriesSample } from "./sample.ts";

/** A sample to replay has about this many forecasts, within these numbers of rows. */
const SAMPLED_VALUES = 400_000;
const LEAST_SAMPLED_ROWS = 200;
const MOST_SAMPLED_ROWS = 6_000;
/** Blocks are checked on times alone, and over years, since a single short day shifts all that follow. */
const SAMPLED_TIMES = 200_000;

/** A method's result on the whole input, as its loss over the baseline's. */
export interface Outcome {
  readonly relativeLoss: number | null;
  readonly typicalRelativeLoss: number | null;
}

/** Samples an input whose timing is open while a job reads it, and then asks about the timing if it matters. */
export class TimingCheck {
  /** Run the job on this one. */
  readonly dataset: Dataset;
  private readonly block: number | undefined;
  private sample: SeriesSample | undefined;

  /** A daily job that continues from a state has its timing from there. */
  constructor(input: Dataset, { block, delay }: Pick<Options, "block" | "delay">, continues = false) {
    const reading = input.describe();
    this.block = typeof block === "number" && block > 1 && isDated(reading) ? block : undefined;
    const isOpen = !continues && !reading.timing && delay === undefined && (block === undefined || this.block);
    this.dataset = isOpen ? { ...input, rows: () => this.sampling(input.rows()) } : input;
  }

  /** Call it once the rows have ended, and before any output is published. */
  ask(plan: Plan, { relativeLoss, typicalRelativeLoss }: Outcome): void {
    const gain = 1 - Math.min(relativeLoss ?? 1, typicalRelativeLoss ?? 1);
    const problem = this.block !== undefined || gain >= LEAST_DROP ? this.question(plan) : undefined;
    if (problem) throw new SafehedgeError("input", problem);
  }

  private question(plan: Plan): Problem | undefined {
    if (!this.sample) return undefined;
    const { chunks, lacksRows, lacksSeries } = this.sample;
    try {
      const rows = new OrderedRows(chunks);
      if (this.block !== undefined) return straddlingBlocks(rows, this.block);
      return doubtfulGain(rows, plan, { isDated: isDated(this.dataset.describe()), lacksRows, lacksSeries });
    } catch (error) {
      // The whole input was accepted, so this is about the sample alone, such as its order.
      if (error instanceof SafehedgeError) return undefined;
      throw error;
    }
  }

  private async *sampling(all: AsyncIterable<Rows>): AsyncIterable<Rows> {
    this.sample = undefined;
    for await (const rows of all) {
      const [chunk] = toPiece(rows, undefined).chunks;
      if (chunk?.length && !chunk.cutoff && !chunk.origin) this.take(chunk);
      yield rows;
    }
  }

  private take(chunk: Chunk): void {
    const affordable = (SAMPLED_VALUES * chunk.length) / chunk.forecasts.length;
    const rows = Math.max(LEAST_SAMPLED_ROWS, Math.min(MOST_SAMPLED_ROWS, affordable));
    this.sample ??= new SeriesSample(this.block === undefined ? rows : SAMPLED_TIMES);
    this.sample.add(this.block === undefined ? chunk : { ...chunk, forecasts: EMPTY, activity: undefined });
  }
}
