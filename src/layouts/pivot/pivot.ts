import { SafehedgeError } from "../../base/errors.ts";
import { figure } from "../../base/text.ts";
import type { Forecasts, Shape } from "../../engine/chunk.ts";
import { chooseLevels, roundLevel } from "../intervals.ts";
import { Numbering, reaching, Subset } from "./key-index.ts";

/** Each takes 18 bytes. */
const MOST_VALUES = 200_000_000;
const MOST_SLOTS = 10_000;
/** Experts times levels or categories. */
const MOST_ROW_CELLS = 20_000_000;

/** The levels or categories of a row. Rows that have the same ones share one object. */
export interface Form extends Pick<Forecasts, "levels" | "categories"> {
  readonly slots: readonly number[];
}

/** The forecasts of one time of one series. */
export interface PivotRow {
  readonly form: Form;
  /** By their numbers in the pivot. */
  readonly experts: readonly number[];
  /** Indexed `expert * form.slots.length + k`. */
  readonly values: readonly number[];
}

/** What a source of long rows asks of their forecasts. */
export interface RowRules {
  /** The slots of the levels that every forecast must have, or of all the categories in their order. */
  readonly required?: readonly number[];
  /** An expert gave two values for one slot. Unless this throws, the forecast is left out. */
  conflict(row: number, expert: number, values: readonly [number, number]): void;
  /**
   * Whether to keep a forecast, which it may also mend. `values` follows the row's form, with NaN where the expert gave
   * nothing, and `unused` counts the expert's values that have no place in it.
   */
  admits(row: number, expert: number, values: number[], unused: number): boolean;
}

const POINT: Form = { slots: [0] };

function tooMany(limit: number, what: string, advice: string): SafehedgeError {
  const cause = `The input has more than ${figure(limit)} ${what}`;
  return new SafehedgeError("limit", { cause, remedies: [{ advice }] });
}

/**
 * Turns long rows into rows of forecasts. It takes one value at a time, in any order. A value belongs to a row, an expert
 * and a slot: its level or category, or 0 for a point. A row costs only as much as the values that it was given.
 */
export class Pivot {
  readonly experts = new Numbering<string>();
  /** The values taken so far. */
  length = 0;
  private readonly slots = new Numbering<number | string>();
  /** A row's values are chained from its latest. Links hold a value's number plus 1, or 0 at the end. */
  private latest = new Int32Array(0);
  private links = new Int32Array(0);
  private expertOf = new Int32Array(0);
  private slotOf = new Uint16Array(0);
  private values = new Float64Array(0);
  private readonly rowExperts = new Subset();
  private readonly rowSlots = new Subset();
  /** The latest row's values by its own experts and slots, NaN where there is none. */
  private cells = new Float64Array(0);
  private readonly forms = new Map<string, Form>();
  /** The form of the latest row in which every expert gave the same levels, which the next is likely to have too. */
  private usual = POINT;

  constructor(private readonly shape: Shape) {}

  /** The slot of a level or a category. */
  slot(levelOrCategory: number | string): number {
    const number = this.slots.of(typeof levelOrCategory === "number" ? roundLevel(levelOrCategory) : levelOrCategory);
    if (number >= MOST_SLOTS) throw tooMany(MOST_SLOTS, "levels or categories", "Keep fewer");
    return number;
  }

  /** Every category so far, in the order of their names. */
  categories(): string[] {
    return (this.slots.items as string[]).toSorted();
  }

  add(row: number, expert: number, slot: number, value: number): void {
    if (Number.isNaN(value)) return;
    const at = this.length++;
    if (at >= this.values.length) this.grow(at);
    if (row >= this.latest.length) this.latest = reaching(this.latest, row);
    this.links[at] = this.latest[row];
    this.latest[row] = at + 1;
    this.expertOf[at] = expert;
    this.slotOf[at] = slot;
    this.values[at] = value;
  }

  /** Takes back the values that came since `length` was this. */
  withdraw(since: number): void {
    this.values.fill(Number.NaN, since, this.length);
  }

  /** The experts who gave a value in a row. */
  expertsIn(row: number): readonly number[] {
    const { rowExperts, rowSlots, links, expertOf, slotOf, values } = this;
    rowExperts.items = [];
    rowSlots.items = [];
    for (let at = this.lastOf(row); at >= 0; at = links[at] - 1) {
      if (Number.isNaN(values[at])) continue;
      rowExperts.placeOf(expertOf[at]);
      rowSlots.placeOf(slotOf[at]);
    }
    return rowExperts.items;
  }

  /** Settles a row's levels or categories, and gives the forecasts that the rules admit. */
  row(row: number, rules: RowRules): PivotRow {
    const speakers = this.expertsIn(row);
    const { rowSlots } = this;
    if (rules.required) for (const slot of rules.required) rowSlots.placeOf(slot);
    const width = rowSlots.items.length;
    const conflicting = this.fillCells(row, rules);
    const form = this.chooseForm(rules.required);
    const { slots } = form;
    const { cells } = this;
    const forecast = slots.map(() => Number.NaN);
    const experts: number[] = [];
    const values: number[] = [];
    for (let i = 0; i < speakers.length; i++) {
      if (conflicting?.has(speakers[i])) continue;
      for (let k = 0; k < slots.length; k++)
        forecast[k] = rowSlots.has(slots[k]) ? cells[i * width + rowSlots.placeOf(slots[k])] : Number.NaN;
      const unused =
        width > slots.length ? countGiven(cells, i * width, width) - countGiven(forecast, 0, slots.length) : 0;
      if (!rules.admits(row, speakers[i], forecast, unused)) continue;
      experts.push(speakers[i]);
      for (let k = 0; k < slots.length; k++) values.push(forecast[k]);
    }
    return { form, experts, values };
  }

  private lastOf(row: number): number {
    return row < this.latest.length ? this.latest[row] - 1 : -1;
  }

  /** Returns the experts who gave two values for one slot, if any did. */
  private fillCells(row: number, rules: RowRules): Set<number> | undefined {
    const { rowExperts, rowSlots, links, expertOf, slotOf, values } = this;
    const width = rowSlots.items.length;
    const size = rowExperts.items.length * width;
    if (size > MOST_ROW_CELLS) throw tooMany(MOST_ROW_CELLS, "values for one time", "Keep fewer models or levels");
    if (size > this.cells.length) this.cells = new Float64Array(2 * size);
    const { cells } = this;
    for (let cell = 0; cell < size; cell++) cells[cell] = Number.NaN;
    let conflicting: Set<number> | undefined;
    for (let at = this.lastOf(row); at >= 0; at = links[at] - 1) {
      if (Number.isNaN(values[at])) continue;
      const cell = rowExperts.placeOf(expertOf[at]) * width + rowSlots.placeOf(slotOf[at]);
      if (!Number.isNaN(cells[cell]) && cells[cell] !== values[at] && !conflicting?.has(expertOf[at])) {
        rules.conflict(row, expertOf[at], [values[at], cells[cell]]);
        conflicting = (conflicting ?? new Set()).add(expertOf[at]);
      }
      cells[cell] = values[at];
    }
    return conflicting;
  }

  private chooseForm(required: readonly number[] | undefined): Form {
    if (this.shape !== "quantile" && this.shape !== "category") return POINT;
    const { cells, rowSlots } = this;
    const slots = rowSlots.items;
    const size = this.rowExperts.items.length * slots.length;
    if (this.shape === "category") return this.formOf(required ?? this.inOrder(slots));
    if (slots.length === 0) return this.formOf([this.slot(0.5)]);
    if (countGiven(cells, 0, size) === size) {
      const { usual } = this;
      if (usual === POINT || usual.slots.length !== slots.length || !usual.slots.every((slot) => rowSlots.has(slot)))
        this.usual = this.formOf(this.inOrder(slots));
      return this.usual;
    }
    const offers: number[][] = [];
    for (let from = 0; from < size; from += slots.length) {
      const given = slots.filter((_, k) => !Number.isNaN(cells[from + k]));
      if (required?.some((slot) => !given.includes(slot))) continue;
      offers.push(given.map((slot) => this.slots.items[slot] as number));
    }
    return this.formOf(
      offers.length > 0 ? chooseLevels(offers).map((level) => this.slot(level)) : this.inOrder(required ?? []),
    );
  }

  private inOrder(slots: readonly number[]): number[] {
    const labels = this.slots.items;
    return slots.toSorted((a, b) => (labels[a] < labels[b] ? -1 : 1));
  }

  private formOf(slots: readonly number[]): Form {
    const key = slots.join();
    const known = this.forms.get(key);
    if (known) return known;
    const labels = slots.map((slot) => this.slots.items[slot]);
    const form =
      this.shape === "category"
        ? { slots, categories: labels as string[] }
        : { slots, levels: Float64Array.from(labels as number[]) };
    this.forms.set(key, form);
    return form;
  }

  private grow(at: number): void {
    if (at >= MOST_VALUES) throw tooMany(MOST_VALUES, "values to join", "Split it by series, or give one wide table");
    this.links = reaching(this.links, at);
    this.expertOf = reaching(this.expertOf, at);
    this.slotOf = reaching(this.slotOf, at);
    this.values = reaching(this.values, at);
  }
}

function countGiven(values: ArrayLike<number>, from: number, length: number): number {
  let count = 0;
  for (let at = from; at < from + length; at++) if (!Number.isNaN(values[at])) count++;
  return count;
}
