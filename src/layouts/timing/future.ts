import { type Remedy, SafehedgeError } from "../../base/errors.ts";
import type { Cell } from "../../formats/table.ts";
import type { Reading, Rows } from "../dataset.ts";
import { UNSTATED } from "../keys/key-reader.ts";

/** A time, as its file spelled it. */
interface Moment {
  readonly value: number;
  readonly cell: Cell;
}

const NEVER: Moment = { value: -Infinity, cell: null };

interface SeriesEnd {
  /** The latest outcome or cutoff among the rows that state their timing. */
  known: Moment;
  /** The first and last time of those rows, and the first of the others. */
  firstStated: number;
  lastStated: number;
  firstUnstated: number;
  place?: string;
}

/** The history's last window may forecast the same times. This keeps the two rounds apart, and passes no outcome. */
function leeway({ known, lastStated, firstUnstated }: SeriesEnd): number {
  return lastStated < firstUnstated ? 0 : Math.min(1, (firstUnstated - known.value) / 2);
}

/**
 * Forecasting tools write no cutoff beside their forecasts of the future. Such rows are one more round of their series,
 * made after its last outcome. This must first see every row.
 */
export class Future {
  private readonly ends = new Map<string, SeriesEnd>();
  private known = NEVER;

  constructor(private readonly reading: Reading) {}

  see(rows: Rows): void {
    const { length, series, keys, parts } = rows;
    const [time, made] = [rows.time, rows.cutoff] as Float64Array[];
    const { columns, timing } = this.reading;
    const [timeCells, cutoffCells] = [columns.time, columns.cutoff].map((name) =>
      keys.find((key) => key.name === name),
    );
    for (let row = 0; row < length; row++) {
      const name = series?.[row] ?? "";
      const end = this.ends.get(name) ?? {
        known: NEVER,
        firstStated: Infinity,
        lastStated: -Infinity,
        firstUnstated: Infinity,
      };
      this.ends.set(name, end);
      if (made[row] === UNSTATED) {
        if (time[row] < end.firstUnstated) Object.assign(end, { firstUnstated: time[row], place: rows.place(row) });
        continue;
      }
      end.firstStated = Math.min(end.firstStated, time[row]);
      end.lastStated = Math.max(end.lastStated, time[row]);
      if (timing === "cutoff" && made[row] > end.known.value)
        end.known = { value: made[row], cell: cutoffCells?.values[row] ?? null };
      if (!Number.isNaN(parts[0]?.actual[row]) && time[row] > end.known.value)
        end.known = { value: time[row], cell: timeCells?.values[row] ?? null };
      if (end.known.value > this.known.value) this.known = end.known;
    }
  }

  /** Refuses rows that do not say when they were forecast, and are not the future either. */
  check(): void {
    const { columns, timing = "cutoff" } = this.reading;
    const column = columns[timing] as string;
    for (const { known, firstStated, firstUnstated, place } of this.ends.values()) {
      const isHistory = firstUnstated < firstStated && firstStated < Infinity;
      if (firstUnstated > known.value && !isHistory) continue;
      const remedies: Remedy[] = [{ advice: "Give every forecast of the past that column, under one name" }];
      if (firstUnstated < firstStated && known.value < firstStated)
        remedies.unshift({ advice: "If only the future has it", set: { exclude: [column] }, unset: [timing] });
      const cause = `this forecast has no ${timing}, as others of its series have, and does not come after them`;
      throw new SafehedgeError("input", { place, column, cause, remedies });
    }
  }

  originOf(series: string): number {
    const end = this.ends.get(series) as SeriesEnd;
    return end.firstUnstated - leeway(end);
  }

  /** A series without a history starts where the others end. */
  cutoffOf(series: string): Moment {
    const end = this.ends.get(series) as SeriesEnd;
    const { known, firstUnstated } = end;
    if (known !== NEVER) return { ...known, value: known.value + leeway(end) };
    return this.known !== NEVER && this.known.value < firstUnstated
      ? this.known
      : { value: firstUnstated - 1, cell: null };
  }
}
