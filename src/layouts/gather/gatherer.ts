import { quote } from "../../base/errors.ts";
import type { Batch } from "../../formats/table.ts";
import type { LayoutOptions, Part } from "../dataset.ts";
import type { Intervals } from "../intervals.ts";
import { KeyReader, type Keys, Names, timeColumns } from "../key-reader.ts";
import { type Roles, rowIsRound } from "../roles.ts";
import { Hours } from "./hours.ts";
import { Numbering } from "./key-index.ts";
import { Outcomes } from "./outcomes.ts";
import { OUTCOME_ROW, Owners, refuseNameless } from "./owners.ts";
import { Pile } from "./pile.ts";
import { Finder, Rounds } from "./rounds.ts";

/** Where each row of a batch belongs: to a round, or among the outcomes that stand apart. The other has -1. */
interface Places {
  readonly rounds: Int32Array;
  readonly apart: Int32Array;
}

type Placer = (batch: Batch, keys: Keys, owners: Int32Array | undefined) => Places;

function nowhere({ length }: Batch): Places {
  return { rounds: new Int32Array(length).fill(-1), apart: new Int32Array(length).fill(-1) };
}

/** Reads tables of any layout, and gathers what belongs to each round. */
export class Gatherer {
  readonly series = new Numbering<string>();
  readonly rounds: Rounds;
  readonly piles: readonly Pile[];
  readonly outcomes: Outcomes;
  readonly owners: Owners;
  /** The series in each table. */
  readonly seriesByTable = new Map<Roles, Set<number>>();
  rowsWithoutLevel = 0;
  readonly notes = new Set<string>();

  private readonly main: Roles;
  private readonly categories = new Names();
  private readonly hours = new Hours();

  /** The first table names the keys. */
  constructor(
    tables: readonly Roles[],
    parts: readonly Part[],
    private readonly intervals: Intervals | undefined,
    options: LayoutOptions,
  ) {
    [this.main] = tables;
    this.rounds = new Rounds(this.main, this.series);
    const conflict = (round: number, expert: string, values: readonly number[]): Error =>
      this.rounds.conflict(round, `forecasts from ${quote(expert)}`, values);
    this.piles = parts.map(({ shape }) => new Pile(shape, conflict));
    const named = parts.length > 0 ? parts[0].shape === "category" : options.namedOutcomes === true;
    this.outcomes = new Outcomes(this.rounds, named);
    this.owners = new Owners(tables, options, (expert) => this.piles[0].expert(expert));
  }

  /** Returns the number of rows. A table without keys joins the rounds so far by position. */
  async read(roles: Roles): Promise<number> {
    const { outcomes } = this;
    const actual = outcomes.categories ? undefined : roles.actual;
    const numbers = [actual, roles.quantile, ...roles.forecasts.map(({ column }) => column)];
    const needs = { numbers: numbers.filter((column) => column !== undefined), times: timeColumns(roles) };
    const reader = new KeyReader(roles);
    const keyless = roles.time === undefined && roles.series.length === 0;
    const place = keyless && roles !== this.main ? this.byPosition() : this.byKeys(roles);
    let rows = 0;
    for await (const batch of roles.header.table.batches(needs)) {
      const keys = reader.read(batch);
      const owners = this.owners.of(roles, batch);
      const values = outcomes.read(roles, batch, owners);
      const { rounds, apart } = place(batch, keys, owners);
      this.hours.check(roles, batch, this.rounds.index, rounds);
      this.hours.check(roles, batch, outcomes.apart.index, apart);
      this.rounds.note(roles, batch, keys, rounds);
      outcomes.keep(rounds, values);
      for (let row = 0; row < batch.length; row++)
        if (apart[row] >= 0) outcomes.keepApart(apart[row], values[row], batch, row);
      this.keepForecasts(roles, batch, rounds, owners);
      rows += batch.length;
    }
    for (const note of reader.notes()) this.notes.add(note);
    return rows;
  }

  private byPosition(): Placer {
    let next = 0;
    return (batch) => {
      const places = nowhere(batch);
      for (let row = 0; row < batch.length && next < this.rounds.length; row++) places.rounds[row] = next++;
      return places;
    };
  }

  private byKeys(roles: Roles): Placer {
    const rounds = new Finder(this.rounds.index, rowIsRound(roles));
    const apart = new Finder(this.outcomes.apart.index, true);
    const seen = new Set<number>();
    this.seriesByTable.set(roles, seen);
    // Without a time, a row's place within its series stands for one.
    const positions: number[] = [];
    return (batch, keys, owners) => {
      const places = nowhere(batch);
      let series = 0;
      for (let row = 0; row < batch.length; row++) {
        if (row === 0 || keys.series?.[row] !== keys.series?.[row - 1]) {
          series = this.series.of(keys.series?.[row] ?? "");
          seen.add(series);
          positions[series] ??= 0;
        }
        const time = keys.time ? keys.time[row] : positions[series]++;
        if (roles.forecasts.length === 0 || owners?.[row] === OUTCOME_ROW)
          places.apart[row] = apart.find(series, 0, time);
        else places.rounds[row] = rounds.find(series, keys.cutoff ? keys.cutoff[row] : 0, time);
      }
      return places;
    };
  }

  private keepForecasts(roles: Roles, batch: Batch, rounds: Int32Array, owners: Int32Array | undefined): void {
    const slots = roles.forecasts.length > 0 ? this.slotsOf(roles, batch, rounds) : undefined;
    const values = new Float64Array(batch.length);
    for (const forecast of roles.forecasts) {
      const { expert, column, level } = forecast;
      if (level !== undefined && !this.intervals?.used.has(forecast)) continue;
      if (!owners && !this.owners.admits(expert)) continue;
      const pile = this.piles[level === undefined ? 0 : 1];
      const [owner, slot] = [owners ? 0 : pile.expert(expert), level === undefined ? 0 : pile.slot(level)];
      batch.numbers(column, values, 0, 1);
      for (let row = 0; row < batch.length; row++) {
        const who = owners ? owners[row] : owner;
        const where = slots ? slots[row] : slot;
        if (who === OUTCOME_ROW && roles.actual !== undefined && !Number.isNaN(values[row]))
          refuseNameless(roles, batch, row);
        if (rounds[row] >= 0 && who >= 0 && where >= 0) pile.add(rounds[row], who, where, values[row]);
      }
    }
  }

  /** Each row's level or category as a slot, or -1 if it has none. */
  private slotsOf({ quantile, category, header }: Roles, batch: Batch, rounds: Int32Array): Int32Array | undefined {
    const [pile] = this.piles;
    const slots = new Int32Array(batch.length).fill(-1);
    if (category !== undefined)
      slots.set(this.categories.of(batch.text(category)).map((name) => (name === "" ? -1 : pile.slot(name))));
    else if (quantile === undefined) return undefined;
    else {
      const levels = new Float64Array(batch.length);
      batch.numbers(quantile, levels, 0, 1);
      for (let row = 0; row < batch.length; row++) {
        if (levels[row] >= 1e-7 && levels[row] <= 1 - 1e-7) slots[row] = pile.slot(levels[row]);
        else if (!Number.isNaN(levels[row]))
          header.refuse(
            `row ${batch.line(row)} has the level ${levels[row]}. Give levels between 0 and 1, such as 0.05`,
          );
      }
    }
    for (let row = 0; row < batch.length; row++) if (slots[row] < 0 && rounds[row] >= 0) this.rowsWithoutLevel++;
    return slots;
  }
}
