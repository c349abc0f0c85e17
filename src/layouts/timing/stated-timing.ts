import type { Cell } from "../../formats/table.ts";
import type { Dataset, Reading, Rows } from "../dataset.ts";
import { UNSTATED } from "../keys/key-reader.ts";
import { HORIZON, plainName } from "../names.ts";
import { Future } from "./future.ts";
import { StepsAhead } from "./steps-ahead.ts";

/** Gives a run its timing as the engine takes it. */
type Convert = (rows: Rows) => Rows;

/** The rows, each with a time: its place in its series, where it has no other. */
async function* timed(dataset: Dataset): AsyncIterable<Rows> {
  const counts = new Map<string | undefined, number>();
  const next = (series: string | undefined): number => {
    const count = (counts.get(series) ?? 0) + 1;
    counts.set(series, count);
    return count;
  };
  for await (const rows of dataset.rows())
    yield rows.time
      ? rows
      : { ...rows, time: Float64Array.from({ length: rows.length }, (_, row) => next(rows.series?.[row])) };
}

function withCutoffs(future: Future, { columns }: Reading): Convert {
  return (rows) => {
    const { series, keys } = rows;
    const stated = rows.cutoff as Float64Array;
    const filled = Array.from(stated, (made, row) =>
      made === UNSTATED ? future.cutoffOf(series?.[row] ?? "") : undefined,
    );
    const fill = (cell: Cell, row: number): Cell => (filled[row] ? filled[row].cell : cell);
    return {
      ...rows,
      cutoff: stated.map((made, row) => filled[row]?.value ?? made),
      keys: keys.map((key) => (key.name === columns.cutoff ? { ...key, values: Array.from(key.values, fill) } : key)),
    };
  };
}

function withOrigins(future: Future, originOf: (series: string, time: number, made: number) => number): Convert {
  return ({ cutoff, ...rows }) => ({
    ...rows,
    origin: cutoff?.map((made, row) => {
      const series = rows.series?.[row] ?? "";
      return made === UNSTATED ? future.originOf(series) : originOf(series, (rows.time as Float64Array)[row], made);
    }),
  });
}

/** Each window of a series starts at its first time. */
class Windows {
  private readonly starts = new Map<string, Map<number, number>>();

  see({ length, series, time, cutoff: window }: Rows): void {
    for (let row = 0; time && window && row < length; row++) {
      const name = series?.[row] ?? "";
      const starts = this.starts.get(name) ?? new Map<number, number>();
      this.starts.set(name, starts.set(window[row], Math.min(time[row], starts.get(window[row]) ?? Infinity)));
    }
  }

  readonly originOf = (series: string, _: number, window: number): number =>
    this.starts.get(series)?.get(window) as number;
}

/** Reads all rows once, to learn what any of them needs. */
async function survey(dataset: Dataset): Promise<Convert> {
  const { timing } = dataset.describe();
  const future = new Future(dataset.describe());
  const [windows, steps] = [new Windows(), new StepsAhead()];
  for await (const rows of timed(dataset)) {
    future.see(rows);
    if (timing !== "cutoff") (timing === "window" ? windows : steps).see(rows);
  }
  future.check();
  const reading = dataset.describe();
  if (timing === "cutoff") return withCutoffs(future, reading);
  if (timing === "window") return withOrigins(future, windows.originOf);
  const unit = HORIZON.exec(plainName(reading.columns.horizon as string))
    ?.slice(1)
    .find(Boolean);
  const convert = withOrigins(
    future,
    steps.originOf(
      reading.files.some(({ dated }) => dated),
      unit,
    ),
  );
  return (rows) => {
    const stated = rows.cutoff as Float64Array;
    // The future's steps are the places of its rows in their round.
    const horizon = stated.includes(UNSTATED) ? undefined : Int32Array.from(stated, (ahead) => ahead - steps.first);
    return { ...convert(rows), horizon };
  };
}

/**
 * Readers put in `cutoff` whatever the column of timing holds. This turns windows and steps ahead into origins, and gives
 * the future its round. Rows that all have a cutoff pass as they are, and cost no further reading.
 */
export function withStatedTiming(dataset: Dataset): Dataset {
  const { timing } = dataset.describe();
  if (!timing) return dataset;
  let convert: Convert | undefined;
  return {
    ...dataset,
    async *rows() {
      for await (const rows of timed(dataset)) {
        const isComplete = timing === "cutoff" && !rows.cutoff?.includes(UNSTATED);
        if (!isComplete) convert ??= await survey(dataset);
        yield isComplete ? rows : (convert as Convert)(rows);
      }
    },
  };
}
