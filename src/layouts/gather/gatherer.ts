import { quote, SafehedgeError } from "../../base/errors.ts";
import { isMissing } from "../../formats/cells.ts";
import type { Batch } from "../../formats/table.ts";
import type { LayoutOptions, Part } from "../dataset.ts";
import type { Intervals } from "../intervals.ts";
import { KeyReader, Names, timeColumns } from "../key-reader.ts";
import { nameTest } from "../named-columns.ts";
import { OUTCOME, plainName } from "../names.ts";
import type { Roles } from "../roles.ts";
import { KeyIndex, Numbering, reaching } from "./key-index.ts";
import { Pile } from "./pile.ts";
import { Finder, Rounds } from "./rounds.ts";

/** What a row of a long table is, where it is not an expert's forecast. */
const OUTCOME_ROW = -1;
const UNWANTED_ROW = -2;

/** Reads tables of any layout, and gathers what belongs to each round. */
export class Gatherer {
  readonly series = new Numbering<string>();
  readonly rounds: Rounds;
  readonly piles: readonly Pile[];
  /** Each round's outcome, where it stood beside the forecasts. Categories are numbered by `outcomeNames`. */
  actual = new Float64Array(0);
  readonly outcomeNames: Numbering<string> | undefined;
  /** Outcomes that stood apart, in rows or files of their own. */
  readonly apart = { index: new KeyIndex(), actual: new Float64Array(0) };
  /** The series in each table. */
  readonly seriesByTable = new Map<Roles, Set<number>>();
  readonly unwanted = new Set<string>();
  rowsWithoutLevel = 0;
  clocksChanged = false;

  private readonly names = new Names();
  private readonly wanted: (expert: string) => boolean;
  private readonly expertsByName = new Map<string, number>();
  private readonly firstNumbers = new Map<string, string>();
  /** The models' names that mark a row as an outcome. */
  private readonly outcomeMarks: readonly string[];

  constructor(
    private readonly main: Roles,
    parts: readonly Part[],
    private readonly intervals: Intervals | undefined,
    options: LayoutOptions,
  ) {
    this.rounds = new Rounds(main, this.series);
    this.piles = parts.map(
      ({ shape }) =>
        new Pile(shape, (round, expert, values) => this.conflict(round, `forecasts from ${quote(expert)}`, values)),
    );
    const named = parts.length > 0 ? parts[0].shape === "category" : options.namedOutcomes;
    this.outcomeNames = named ? new Numbering() : undefined;
    this.outcomeMarks = options.actual === undefined ? [...OUTCOME, "y"] : [plainName(options.actual)];
    const [isListed, isExcluded] = [nameTest(options.experts), nameTest(options.exclude)];
    this.wanted = (expert) => !isExcluded(expert) && (!options.experts || isListed(expert));
  }

  /** Returns the number of rows. A table without keys joins the rounds so far by position. */
  async read(roles: Roles): Promise<number> {
    const { actual, quantile, forecasts } = roles;
    const numbers = [this.outcomeNames ? undefined : actual, quantile, ...forecasts.map(({ column }) => column)];
    const needs = { numbers: numbers.filter((column) => column !== undefined), times: timeColumns(roles) };
    const reader = new KeyReader(roles);
    const rowIsRound = [roles.model, quantile, roles.category].every((column) => column === undefined);
    const finders = [new Finder(this.rounds.index, rowIsRound), new Finder(this.apart.index, true)];
    const seen = new Set<number>();
    this.seriesByTable.set(roles, seen);
    const positions: number[] = [];
    let rows = 0;
    for await (const batch of roles.header.table.batches(needs)) {
      const keys = reader.read(batch);
      const owners = this.ownersOf(roles, batch);
      const outcomes = this.outcomesOf(roles, batch, owners);
      const rounds = new Int32Array(batch.length).fill(-1);
      const byPosition = roles.time === undefined && roles.series.length === 0 && roles !== this.main && rowIsRound;
      let series = 0;
      for (let row = 0; row < batch.length; row++, rows++) {
        if (!byPosition && (row === 0 || keys.series?.[row] !== keys.series?.[row - 1])) {
          series = this.series.of(keys.series?.[row] ?? "");
          seen.add(series);
          positions[series] ??= 0;
        }
        const time = keys.time ? keys.time[row] : positions[series]++;
        if (byPosition) rounds[row] = rows < this.rounds.length ? rows : -1;
        else if (forecasts.length === 0 || owners?.[row] === OUTCOME_ROW)
          this.keepApart(finders[1].find(series, 0, time), outcomes[row]);
        else rounds[row] = finders[0].find(series, keys.cutoff ? keys.cutoff[row] : 0, time);
      }
      this.rounds.note(roles, batch, keys, rounds);
      this.keepOutcomes(rounds, outcomes);
      this.keepForecasts(roles, batch, rounds, owners);
    }
    this.clocksChanged ||= reader.clock.found;
    return rows;
  }

  private conflict(round: number, what: string, values: readonly unknown[]): SafehedgeError {
    const { header, series, labels } = this.main;
    const likely = [...series, ...labels.slice(0, 1).map(({ column }) => column)].map((column) => header.names[column]);
    const flag = labels.length > 0 ? `--series ${quote(likely.join())}` : "--series";
    const remedy = `If they belong to different series, give ${flag}; if to different moments of forecasting, --cutoff. Otherwise delete one`;
    return new SafehedgeError(
      "input",
      `${this.rounds.place(round)}: there are two ${what}, ${values.join(" and ")}. ${remedy}.`,
    );
  }

  /** In a long table, each row's expert by number. */
  private ownersOf(roles: Roles, batch: Batch): Int32Array | undefined {
    const { model, modelNumber, marker, actual } = roles;
    if (model === undefined) return undefined;
    const names = this.names.of(batch.text(model));
    const [numbers, markers] = [modelNumber, marker].map((column) =>
      column === undefined ? undefined : batch.text(column),
    );
    const owners = new Int32Array(batch.length);
    for (let row = 0; row < batch.length; row++) {
      const name = numbers ? this.numbered(names[row], numbers[row]) : names[row];
      if (markers?.[row] === "actual" || (name === "" && actual !== undefined)) owners[row] = OUTCOME_ROW;
      else if (name === "") refuseNameless(roles, batch, row);
      else owners[row] = this.expertsByName.get(name) ?? this.meet(name, actual === undefined);
    }
    return owners;
  }

  /** modeltime may give two models one description. The later one then gets its number too. */
  private numbered(name: string, number: string): string {
    if (!this.firstNumbers.has(name)) this.firstNumbers.set(name, number);
    return this.firstNumbers.get(name) === number ? name : `${name} ${number}`;
  }

  private meet(name: string, mayBeOutcome: boolean): number {
    const isOutcome = mayBeOutcome && this.outcomeMarks.includes(plainName(name));
    if (!isOutcome && !this.wanted(name)) this.unwanted.add(name);
    const owner = isOutcome ? OUTCOME_ROW : this.unwanted.has(name) ? UNWANTED_ROW : this.piles[0].expert(name);
    this.expertsByName.set(name, owner);
    return owner;
  }

  private outcomesOf({ actual, forecasts }: Roles, batch: Batch, owners: Int32Array | undefined): Float64Array {
    const outcomes = new Float64Array(batch.length).fill(Number.NaN);
    const { outcomeNames } = this;
    if (actual === undefined) {
      if (!owners?.includes(OUTCOME_ROW)) return outcomes;
      batch.numbers(forecasts[0].column, outcomes, 0, 1);
      return outcomes.map((value, row) => (owners[row] === OUTCOME_ROW ? value : Number.NaN));
    }
    if (outcomeNames)
      outcomes.set(
        this.names.of(batch.text(actual)).map((name) => (isMissing(name) ? Number.NaN : outcomeNames.of(name))),
      );
    else batch.numbers(actual, outcomes, 0, 1);
    return outcomes;
  }

  private keepApart(entry: number, outcome: number): void {
    this.apart.actual = reaching(this.apart.actual, entry, Number.NaN);
    const before = this.apart.actual[entry];
    if (Number.isNaN(before)) this.apart.actual[entry] = outcome;
    else if (before !== outcome && !Number.isNaN(outcome)) {
      throw new SafehedgeError(
        "input",
        `Two files give different outcomes for one time, ${before} and ${outcome}. Leave one out.`,
      );
    }
  }

  keepOutcomes(rounds: ArrayLike<number>, outcomes: ArrayLike<number>): void {
    this.actual = reaching(this.actual, this.rounds.length, Number.NaN);
    for (let row = 0; row < rounds.length; row++) {
      const [round, outcome] = [rounds[row], outcomes[row]];
      if (round < 0 || Number.isNaN(outcome) || this.actual[round] === outcome) continue;
      if (!Number.isNaN(this.actual[round])) {
        throw this.conflict(
          round,
          "outcomes",
          [this.actual[round], outcome].map((value) => this.outcomeNames?.items[value] ?? value),
        );
      }
      this.actual[round] = outcome;
    }
  }

  private keepForecasts(roles: Roles, batch: Batch, rounds: Int32Array, owners: Int32Array | undefined): void {
    const slots = roles.forecasts.length > 0 ? this.slotsOf(roles, batch, rounds) : undefined;
    const values = new Float64Array(batch.length);
    for (const forecast of roles.forecasts) {
      const { expert, column, level } = forecast;
      if (level !== undefined && !this.intervals?.used.has(forecast)) continue;
      if (!owners && !this.wanted(expert)) {
        this.unwanted.add(expert);
        continue;
      }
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
      slots.set(this.names.of(batch.text(category)).map((name) => (name === "" ? -1 : pile.slot(name))));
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

function refuseNameless({ header, model }: Roles, batch: Batch, row: number): never {
  return header.refuse(`row ${batch.line(row)} names no model. Fill in column ${header.show(model as number)}`);
}
