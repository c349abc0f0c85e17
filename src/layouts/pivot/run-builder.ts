import type { Forecasts } from "../../engine/chunk.ts";
import { Subset } from "./key-index.ts";
import type { PivotRow } from "./pivot.ts";

const MOST_ROWS = 1024;
const MOST_CELLS = 65_536;
/** A run has at most this many cells for each value, so series with experts of their own stay linear... */
const MOST_CELLS_PER_VALUE = 3;
/** ...unless it is so small that starting another would cost more. */
const FEW_CELLS = 512;

/** Packs consecutive rows of a pivot into runs. A run has one form, and lists only the experts who speak in it. */
export class RunBuilder {
  private rows: PivotRow[] = [];
  private values = 0;
  private readonly speakers = new Subset();
  private experts: readonly string[] = [];

  /** `names` has the pivot's experts by number. */
  constructor(private readonly names: readonly string[]) {}

  get length(): number {
    return this.rows.length;
  }

  /** Whether the run so far has room for this row. An empty run has room for any. */
  fits({ form, experts, values }: PivotRow): boolean {
    const { rows, speakers } = this;
    if (rows.length === 0) return true;
    if (form !== rows[0].form || rows.length === MOST_ROWS) return false;
    let count = speakers.items.length;
    for (const expert of experts) if (!speakers.has(expert)) count++;
    const cells = (rows.length + 1) * count * form.slots.length;
    return cells <= Math.min(MOST_CELLS, FEW_CELLS + MOST_CELLS_PER_VALUE * (this.values + values.length));
  }

  add(row: PivotRow): void {
    this.rows.push(row);
    this.values += row.values.length;
    for (const expert of row.experts) this.speakers.placeOf(expert);
  }

  /** Ends the run, which has one outcome for each row, and starts the next. */
  finish(actual: Float64Array): Forecasts {
    const { rows, speakers } = this;
    const { levels, categories, slots } = rows[0].form;
    const width = slots.length;
    const numbers = speakers.items.sort((a, b) => a - b);
    speakers.items = [];
    for (const expert of numbers) speakers.placeOf(expert);
    const names = numbers.map((expert) => this.names[expert]);
    if (names.length !== this.experts.length || names.some((name, i) => name !== this.experts[i])) this.experts = names;

    const forecasts = new Float64Array(rows.length * names.length * width).fill(Number.NaN);
    rows.forEach(({ experts, values }, row) => {
      for (let i = 0; i < experts.length; i++) {
        const to = (row * names.length + speakers.placeOf(experts[i])) * width;
        for (let k = 0; k < width; k++) forecasts[to + k] = values[i * width + k];
      }
    });
    this.rows = [];
    this.values = 0;
    speakers.items = [];
    return { experts: this.experts, levels, categories, forecasts, actual };
  }
}
