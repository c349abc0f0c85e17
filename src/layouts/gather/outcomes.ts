import { quote, SafehedgeError } from "../../base/errors.ts";
import type { Batch } from "../../formats/table.ts";
import type { LoneOutcome } from "../dataset.ts";
import type { Roles } from "../detect/roles.ts";
import { listed } from "../header.ts";
import { Decoder } from "../keys/decoder.ts";
import { type KeyIndex, Numbering, reaching } from "../pivot/key-index.ts";
import { OutcomeJoin, UNVERSIONED } from "../pivot/outcome-join.ts";
import { moreExact } from "../rounding.ts";
import { commonPeriod } from "./alignment.ts";
import { refuseInput } from "./key-checks.ts";
import { OUTCOME_ROW } from "./model-column.ts";
import type { RowKeys } from "./row-keys.ts";

/** The outcomes of all tables: those beside their forecasts, and those in rows or files of their own. */
export class Outcomes {
  readonly apart = new OutcomeJoin();
  /** Categories are numbered by `categories`. */
  private byRow = new Float64Array(0);
  private readonly categories: Numbering<string> | undefined;
  private readonly names = new Decoder((name) => name);

  constructor(
    private readonly rows: RowKeys,
    readonly areCategories: boolean,
  ) {
    this.categories = areCategories ? new Numbering() : undefined;
  }

  /** The outcome on each line of a batch, or NaN. */
  read({ header, actual, forecasts }: Roles, batch: Batch, models: Int32Array | undefined): Float64Array {
    const { categories } = this;
    if (actual !== undefined && categories) {
      const names = this.names.of(batch.coded(actual));
      return Float64Array.from(names, (name) => (header.table.isMissing(name) ? Number.NaN : categories.of(name)));
    }
    const outcomes = new Float64Array(batch.length).fill(Number.NaN);
    if (actual !== undefined) batch.numbers(actual, outcomes, 0, 1);
    else if (models?.includes(OUTCOME_ROW)) {
      batch.numbers(forecasts[0].column, outcomes, 0, 1);
      for (let line = 0; line < batch.length; line++) if (models[line] !== OUTCOME_ROW) outcomes[line] = Number.NaN;
    }
    return outcomes;
  }

  /** `rows` has -1 for a line that belongs to no row of forecasts. */
  keep(rows: ArrayLike<number>, outcomes: ArrayLike<number>): void {
    const byRow = reaching(this.byRow, this.rows.length, Number.NaN);
    this.byRow = byRow;
    for (let line = 0; line < rows.length; line++) {
      const row = rows[line];
      const outcome = outcomes[line];
      if (row < 0 || Number.isNaN(outcome) || byRow[row] === outcome) continue;
      const kept = Number.isNaN(byRow[row]) ? outcome : this.reconciled(byRow[row], outcome);
      if (Number.isNaN(kept))
        throw this.rows.conflict(row, "outcomes", [this.spelled(byRow[row]), this.spelled(outcome)]);
      byRow[row] = kept;
    }
  }

  /** `entries` has -1 for a line that is no outcome apart. */
  keepApart(entries: Int32Array, outcomes: Float64Array, batch: Batch): void {
    let line = 0;
    const reconcile = (kept: number, outcome: number): number => {
      const both = this.reconciled(kept, outcome);
      if (!Number.isNaN(both)) return both;
      const cause = `the outcome is ${this.spelled(outcome)}, but another file gives ${this.spelled(kept)} for that time`;
      return refuseInput(cause, "Correct one, or leave one file out", batch.place(line));
    };
    for (; line < batch.length; line++)
      if (entries[line] >= 0) this.apart.add(entries[line], outcomes[line], UNVERSIONED, reconcile);
  }

  /** Gives each row the outcome that stood apart for its series and time. Returns those that no row took. */
  join(partial: boolean, isDated: boolean): LoneOutcome[] {
    const { rows, apart } = this;
    const { index } = rows;
    const taken = new Uint8Array(apart.index.length);
    const outcomes = new Float64Array(taken.length > 0 ? rows.length : 0).map((_, row) => {
      const entry = apart.index.find(index.series(row), 0, index.time(row), index.nth(row));
      if (entry >= 0) taken[entry] = 1;
      return apart.outcome(entry);
    });
    this.keep(Int32Array.from(outcomes.keys()), outcomes);

    const lone: LoneOutcome[] = [];
    for (let entry = 0; entry < taken.length; entry++) {
      const value = apart.outcome(entry);
      if (taken[entry] === 1 || Number.isNaN(value)) continue;
      const [series, time, nth] = [apart.index.series(entry), apart.index.time(entry), apart.index.nth(entry)];
      const first = apart.index.find(series, 0, time);
      if (taken[first] === 1 && !Number.isNaN(this.reconciled(apart.outcome(first), value))) continue;
      if (taken[first] === 1 && !partial) {
        const row = outcomes.findIndex((_, one) => index.series(one) === series && index.time(one) === time);
        throw new SafehedgeError("input", {
          place: rows.place(row),
          cause: `there are two outcomes, ${this.spelled(apart.outcome(first))} and ${this.spelled(value)}`,
          remedies: [
            { advice: "Delete one" },
            { advice: "If a column tells their series apart", choose: { option: "series" } },
          ],
        });
      }
      lone.push({ series: rows.series.items[series], time, nth, actual: this.spelled(value) });
    }
    if (lone.length > 0 && !partial && !taken.includes(1))
      refuseUnjoined(rows, lone, isDated ? apart.index : undefined);
    return lone;
  }

  /** Each row's outcome; given the categories of the forecasts, its place among them. */
  numbered(categories: readonly string[] | undefined): Float64Array {
    const names = this.categories?.items;
    if (!names || !categories) return this.byRow;
    const places = names.map((name) => categories.indexOf(name));
    return this.byRow.map((number, row) => {
      if (places[number] !== -1) return places[number] ?? Number.NaN;
      const cause = `the outcome ${quote(names[number])} is none of the categories (${listed(categories)})`;
      return refuseInput(cause, "Spell it as they do", this.rows.place(row));
    });
  }

  /** The outcome that two values both stand for, or NaN. */
  private reconciled(one: number, other: number): number {
    return one === other ? one : this.categories ? Number.NaN : moreExact(one, other);
  }

  /** An outcome as its file gave it. */
  private spelled(outcome: number): number | string {
    return this.categories?.items[outcome] ?? outcome;
  }
}

/** Outcomes that all come before the forecasts are only history. Any others were meant to join. */
function refuseUnjoined(rows: RowKeys, lone: readonly LoneOutcome[], dated: KeyIndex | undefined): void {
  let earliest = Infinity;
  const forecast = new Set<string>();
  for (let row = 0; row < rows.length; row++) {
    earliest = Math.min(earliest, rows.index.time(row));
    forecast.add(rows.series.items[rows.index.series(row)]);
  }
  if (!lone.some((outcome) => forecast.has(outcome.series))) {
    refuseInput(
      `No outcome joins a forecast: the outcomes have series such as ${quote(lone[0].series)}, and the forecasts such as ${quote([...forecast][0])}`,
      "Spell them alike",
    );
  }
  if (!lone.some(({ time }) => time > earliest)) return;
  const whole = (index: KeyIndex) => ({ index, entries: Array.from({ length: index.length }, (_, entry) => entry) });
  const common = dated && commonPeriod([whole(rows.index), whole(dated)]);
  throw new SafehedgeError("input", {
    cause: `No outcome joins a forecast, such as that of ${rows.place(0)}`,
    remedies: [
      ...(common ? [common.remedy] : []),
      {
        advice:
          "Check that the files agree on the time of day, the time zone and the day that stands for a week or month",
      },
    ],
  });
}
