import type { Batch } from "../../formats/table.ts";
import type { LayoutOptions } from "../dataset.ts";
import { type Roles, rowIsRound } from "../detect/roles.ts";
import type { ForecastParts } from "../forecast-parts.ts";
import { Decoder } from "../keys/decoder.ts";
import { KeyReader, type Keys, timeColumns, UNSTATED } from "../keys/key-reader.ts";
import { Numbering } from "../pivot/key-index.ts";
import { Pivot } from "../pivot/pivot.ts";
import { HourCheck } from "./hour-check.ts";
import { ModelColumn, OUTCOME_ROW, refuseNameless } from "./model-column.ts";
import { Outcomes } from "./outcomes.ts";
import { KeyLookup, RowKeys } from "./row-keys.ts";

/** Where each line of a batch belongs: to a row, or among the outcomes that stand apart. The other has -1. */
interface Places {
  readonly rows: Int32Array;
  readonly apart: Int32Array;
}

type Placer = (batch: Batch, keys: Keys, models: Int32Array | undefined) => Places;

function nowhere({ length }: Batch): Places {
  return { rows: new Int32Array(length).fill(-1), apart: new Int32Array(length).fill(-1) };
}

/** Reads the lines of tables in any layout into rows of forecasts, with one pivot for each part. */
export class TableReader {
  readonly series = new Numbering<string>();
  readonly rows: RowKeys;
  readonly pivots: readonly Pivot[];
  readonly outcomes: Outcomes;
  readonly models: ModelColumn;
  /** The series in each table. */
  readonly seriesByTable = new Map<Roles, Set<number>>();
  /** By part and expert, whether the expert gave any value. */
  readonly speakers: readonly boolean[][];
  linesWithoutLevel = 0;
  readonly notes = new Set<string>();

  private readonly main: Roles;
  private readonly isTimed: boolean;
  private readonly windows = new Numbering<string>();
  private readonly categories = new Decoder((name) => (name === "" ? -1 : this.pivots[0].slot(name)));
  private readonly hours = new HourCheck();

  /** The first table names the keys. */
  constructor(
    tables: readonly Roles[],
    private readonly plan: ForecastParts,
    private readonly options: LayoutOptions,
  ) {
    const { parts } = plan;
    [this.main] = tables;
    this.isTimed = tables.some(({ timing }) => timing);
    this.rows = new RowKeys(tables, this.series);
    this.speakers = parts.map(() => []);
    this.pivots = parts.map(({ shape }) => new Pivot(shape));
    const named = parts.length > 0 ? parts[0].shape === "category" : options.namedOutcomes === true;
    this.outcomes = new Outcomes(this.rows, named);
    this.models = new ModelColumn(tables, options, (expert) => this.numberOf(expert));
  }

  /** Returns the number of lines. A table without keys joins the rows so far by position. */
  async read(roles: Roles): Promise<number> {
    const { outcomes } = this;
    const actual = outcomes.areCategories ? undefined : roles.actual;
    const numbers = [actual, roles.quantile, ...roles.forecasts.map(({ column }) => column)];
    const needs = { numbers: numbers.filter((column) => column !== undefined), times: timeColumns(roles) };
    const reader = new KeyReader(roles, this.options, this.windows);
    const modelsOf = this.models.readerOf(roles);
    const keyless = roles.time === undefined && roles.series.length === 0;
    const place = keyless && roles !== this.main ? this.byPosition() : this.byKeys(roles, reader);
    let lines = 0;
    for await (const batch of roles.header.table.batches(needs)) {
      const keys = reader.read(batch);
      const models = modelsOf?.(batch);
      const values = outcomes.read(roles, batch, models);
      const { rows, apart } = place(batch, keys, models);
      this.hours.check(roles, batch, this.rows.index, rows);
      this.hours.check(roles, batch, outcomes.apart.index, apart);
      this.rows.note(roles, batch, keys, rows);
      outcomes.keep(rows, values);
      outcomes.keepApart(apart, values, batch);
      this.keepForecasts(roles, batch, rows, models);
      lines += batch.length;
    }
    reader.groups.forEach((group, series) => {
      this.rows.groups[this.series.of(reader.series[series])] ??= group;
    });
    for (const note of reader.notes()) this.notes.add(note);
    return lines;
  }

  /** An expert has one number in all parts. */
  private numberOf(expert: string): number {
    return this.pivots.map(({ experts }) => experts.of(expert))[0];
  }

  private byPosition(): Placer {
    let next = 0;
    return (batch) => {
      const places = nowhere(batch);
      for (let line = 0; line < batch.length && next < this.rows.length; line++) places.rows[line] = next++;
      return places;
    };
  }

  private byKeys(roles: Roles, reader: KeyReader): Placer {
    const rows = new KeyLookup(this.rows.index, rowIsRound(roles));
    const apart = new KeyLookup(this.outcomes.apart.index, true);
    const seen = new Set<number>();
    this.seriesByTable.set(roles, seen);
    // Without a time, a line's place within its series stands for one.
    const positions: number[] = [];
    // By the table's own number of a series, its number among all tables.
    const numbers: number[] = [];
    const unstated = this.isTimed ? UNSTATED : 0;
    return (batch, keys, models) => {
      const places = nowhere(batch);
      while (numbers.length < reader.series.length) {
        const series = this.series.of(reader.series[numbers.length]);
        numbers.push(series);
        seen.add(series);
        positions[series] = 0;
      }
      for (let line = 0; line < batch.length; line++) {
        const series = numbers[keys.series[line]];
        const time = keys.time ? keys.time[line] : positions[series]++;
        if (roles.forecasts.length === 0 || models?.[line] === OUTCOME_ROW)
          places.apart[line] = apart.find(series, 0, time);
        else places.rows[line] = rows.find(series, keys.made ? keys.made[line] : unstated, time);
      }
      return places;
    };
  }

  private keepForecasts(roles: Roles, batch: Batch, rows: Int32Array, models: Int32Array | undefined): void {
    const slots = roles.forecasts.length > 0 ? this.slotsOf(roles, batch, rows) : undefined;
    const values = new Float64Array(batch.length);
    for (const forecast of roles.forecasts) {
      const { expert, column, level } = forecast;
      const part = this.plan.partOf(forecast);
      if (part < 0 || (!models && !this.models.admits(expert))) continue;
      const [pivot, speakers] = [this.pivots[part], this.speakers[part]];
      const [model, slot] = [models ? 0 : this.numberOf(expert), level === undefined ? 0 : pivot.slot(level)];
      batch.numbers(column, values, 0, 1);
      for (let line = 0; line < batch.length; line++) {
        const who = models ? models[line] : model;
        const where = slots ? slots[line] : slot;
        if (who === OUTCOME_ROW && roles.actual !== undefined && !Number.isNaN(values[line]))
          refuseNameless(roles, batch, line);
        if (rows[line] < 0 || who < 0 || where < 0 || Number.isNaN(values[line])) continue;
        pivot.add(rows[line], who, where, values[line]);
        speakers[who] = true;
      }
    }
  }

  /** Each line's level or category as a slot, or -1 if it has none. */
  private slotsOf({ quantile, category, header }: Roles, batch: Batch, rows: Int32Array): Int32Array | undefined {
    const [pivot] = this.pivots;
    const slots = new Int32Array(batch.length).fill(-1);
    if (category !== undefined) slots.set(this.categories.of(batch.coded(category)));
    else if (quantile === undefined) return undefined;
    else {
      const levels = new Float64Array(batch.length);
      batch.numbers(quantile, levels, 0, 1);
      for (let line = 0; line < batch.length; line++) {
        if (levels[line] >= 0 && levels[line] <= 1) slots[line] = pivot.slot(levels[line]);
        else if (!Number.isNaN(levels[line]))
          header.refuse(
            `it has the level ${levels[line]}`,
            [{ advice: "Give levels from 0 to 1, such as 0.05" }],
            quantile,
            batch.place(line),
          );
      }
    }
    for (let line = 0; line < batch.length; line++) if (slots[line] < 0 && rows[line] >= 0) this.linesWithoutLevel++;
    return slots;
  }
}
