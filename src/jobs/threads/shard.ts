import { SafehedgeError } from "../../base/errors.ts";
import type { Forecasts, Issued, Timing } from "../../engine/chunk.ts";
import type { Options } from "../../engine/options.ts";
import { OutOfOrder } from "../../engine/replay.ts";
import type { Explained } from "../../engine/weights-recorder.ts";
import type { Part } from "../../layouts/dataset.ts";
import type { Piece } from "../pieces.ts";
import { type Closed, planParts, Run } from "../run.ts";

export interface ShardSettings {
  readonly parts: readonly Part[];
  readonly options: Options;
  readonly weights: boolean;
  /** Each series' rows, where the method needs a horizon. */
  readonly counts?: ReadonlyMap<string, number>;
}

/** A shard's rows of one piece. Names cross between threads only when they are new. */
export interface Parcel extends Omit<Timing, "series"> {
  /** Each row's series, numbered in the order in which this shard met them. */
  readonly numbers: Int32Array;
  readonly newSeries: readonly string[];
  readonly parts: readonly ((Omit<Forecasts, "experts"> & Partial<Forecasts>) | undefined)[];
  /** The spelled times of the rows whose outcome is unknown. */
  readonly labels: ReadonlyMap<number, string | undefined>;
}

export interface Forecasted {
  readonly issued: readonly (Issued | undefined)[];
  readonly explained?: Explained;
}

export type Reply = Forecasted | "out of order" | "refused";

/** Some of a job's series, combined on a thread of their own. */
export class Shard {
  private readonly run: Run;
  private readonly series: string[] = [];
  private readonly experts: (readonly string[])[] = [];

  constructor({ parts, options, weights, counts }: ShardSettings) {
    this.run = new Run(parts, planParts(parts, options), { weights, counts });
  }

  forecast({ numbers, newSeries, parts, labels, ...rest }: Parcel): Reply {
    for (const name of newSeries) this.series.push(name);
    const series = new Array<string>(rest.length);
    for (let row = 0; row < series.length; row++) series[row] = this.series[numbers[row]];
    const timing = { ...rest, series };
    const chunks = parts.map((part, index) => {
      if (part?.experts) this.experts[index] = part.experts;
      return part && { ...part, experts: this.experts[index], ...timing, label: (row: number) => labels.get(row) };
    });
    const piece: Piece = { ...timing, chunks, issued: [] };
    try {
      this.run.take(piece);
    } catch (error) {
      if (error instanceof OutOfOrder) return "out of order";
      if (error instanceof SafehedgeError) return "refused";
      throw error;
    }
    return { issued: piece.issued, explained: piece.explained };
  }

  close(): Closed[] {
    return this.run.close();
  }
}
