import { SafehedgeError } from "../../base/errors.ts";
import { figure } from "../../base/text.ts";
import type { Forecasts, Shape } from "../../engine/chunk.ts";
import { MOST_EXPERTS } from "../../engine/options.ts";
import { chooseLevels, roundLevel } from "../intervals.ts";
import { Numbering, reaching } from "./key-index.ts";

/** Each takes 16 bytes. */
const MOST_VALUES = 200_000_000;
const MOST_SLOTS = 10_000;
/** Values in one run of rows. */
const RUN_VALUES = 65_536;

/** The levels or categories of some rounds, and each slot's place among them, or -1. */
interface Form extends Pick<Forecasts, "levels" | "categories"> {
  readonly width: number;
  readonly places: readonly number[];
}

function tooMany(limit: number, what: string, remedy: string): SafehedgeError {
  return new SafehedgeError("limit", `The input has more than ${figure(limit)} ${what}. ${remedy}.`);
}

/**
 * The forecasts of one part, taken one value at a time in any order, and given back round by round.
 * A value belongs to a round, an expert and a slot: its level or category, or 0 for a point.
 */
export class Pile {
  /** Per expert, the forecasts left out because they lacked a level or category. It is known once `seal` has run. */
  readonly incomplete = new Map<string, number>();
  private readonly experts = new Numbering<string>();
  private readonly slots = new Numbering<number | string>();
  /** A round's values are chained from its latest. Links hold a value's number plus 1, or 0 at the end. */
  private latest = new Int32Array(0);
  private links = new Int32Array(0);
  private owners = new Uint16Array(0);
  private slotOf = new Uint16Array(0);
  private values = new Float64Array(0);
  private count = 0;
  private forms: Form[] = [];

  constructor(
    private readonly shape: Shape,
    /** Makes the refusal for an expert who gave two different values in one place. */
    private readonly conflict: (round: number, expert: string, values: [number, number]) => Error,
  ) {}

  get names(): string[] {
    return this.experts.items;
  }

  expert(name: string): number {
    const number = this.experts.of(name);
    if (number >= MOST_EXPERTS) throw tooMany(MOST_EXPERTS, "experts", "Choose some with --experts");
    return number;
  }

  /** The slot of a level or a category. */
  slot(levelOrCategory: number | string): number {
    const number = this.slots.of(typeof levelOrCategory === "number" ? roundLevel(levelOrCategory) : levelOrCategory);
    if (number >= MOST_SLOTS) throw tooMany(MOST_SLOTS, "levels or categories", "Keep fewer");
    return number;
  }

  add(round: number, expert: number, slot: number, value: number): void {
    if (Number.isNaN(value)) return;
    const at = this.count++;
    if (at >= this.values.length) this.grow(at);
    if (round >= this.latest.length) this.latest = reaching(this.latest, round);
    this.links[at] = this.latest[round];
    this.latest[round] = at + 1;
    this.owners[at] = expert;
    this.slotOf[at] = slot;
    this.values[at] = value;
  }

  /** Ends the adding, and settles the levels or categories of each of this many rounds. */
  seal(rounds: number): void {
    this.latest = reaching(this.latest, rounds);
    const { items } = this.slots;
    if (this.shape === "category") {
      const categories = (items as string[]).toSorted();
      this.forms = [
        { categories, width: categories.length, places: items.map((name) => categories.indexOf(name as string)) },
      ];
      for (let round = 0; round < rounds; round++) this.countIncomplete(this.slotsByExpert(round), [...items.keys()]);
    } else if (this.shape === "quantile") {
      const known = new Map<string, Form>();
      for (let round = 0; round < rounds; round++) {
        const levels = this.levelsOf(round);
        const key = levels.join();
        const places = (): number[] => items.map((level) => levels.indexOf(level as number));
        if (!known.has(key))
          known.set(key, { levels: Float64Array.from(levels), width: levels.length, places: places() });
        this.forms.push(known.get(key) as Form);
      }
    } else this.forms = [{ width: 1, places: [0] }];
  }

  /** The names of the categories, in the order in which outcomes number them. */
  get categories(): readonly string[] | undefined {
    return this.forms[0]?.categories;
  }

  /** Where the run of rounds that starts at `from` ends: they share their levels, and are not too many. */
  runEnd(from: number, rounds: number): number {
    const form = this.formOf(from);
    const most = Math.min(rounds, from + Math.min(1024, Math.ceil(RUN_VALUES / (this.names.length * form.width))));
    let to = from + 1;
    while (to < most && this.formOf(to) === form) to++;
    return to;
  }

  /** The forecasts of the run that starts at `from`, which has one round for each outcome. */
  run(from: number, actual: Float64Array): Forecasts {
    const { levels, categories, width, places } = this.formOf(from);
    const { links, owners, slotOf, values, names: experts } = this;
    const forecasts = new Float64Array(actual.length * experts.length * width).fill(Number.NaN);
    for (let row = 0; row < actual.length; row++) {
      for (let at = this.latest[from + row] - 1; at >= 0; at = links[at] - 1) {
        const place = places[slotOf[at]];
        if (place < 0) continue;
        const cell = (row * experts.length + owners[at]) * width + place;
        if (!Number.isNaN(forecasts[cell]) && forecasts[cell] !== values[at]) {
          throw this.conflict(from + row, experts[owners[at]], [values[at], forecasts[cell]]);
        }
        forecasts[cell] = values[at];
      }
    }
    return { experts, levels, categories, forecasts, actual };
  }

  private formOf(round: number): Form {
    return this.forms[this.shape === "quantile" ? round : 0];
  }

  private slotsByExpert(round: number): Map<number, number[]> {
    const given = new Map<number, number[]>();
    let slots: number[] = [];
    for (let at = this.latest[round] - 1, owner = -1; at >= 0; at = this.links[at] - 1) {
      if (this.owners[at] !== owner) {
        owner = this.owners[at];
        slots = given.get(owner) ?? [];
        given.set(owner, slots);
      }
      slots.push(this.slotOf[at]);
    }
    return given;
  }

  private levelsOf(round: number): number[] {
    const given = this.slotsByExpert(round);
    const lists = [...given.values()];
    if (lists.length === 0) return [0.5];
    const levels = this.slots.items as number[];
    const [first] = lists;
    if (lists.every((slots) => slots.length === first.length && slots.every((slot, k) => slot === first[k]))) {
      return [...new Set(first)].map((slot) => levels[slot]).sort((a, b) => a - b);
    }
    const chosen = chooseLevels(lists.map((slots) => slots.map((slot) => levels[slot])));
    this.countIncomplete(
      given,
      chosen.map((level) => this.slots.of(level)),
    );
    return chosen;
  }

  private countIncomplete(given: Map<number, number[]>, wanted: readonly number[]): void {
    for (const [expert, slots] of given) {
      const name = this.names[expert];
      if (!wanted.every((slot) => slots.includes(slot)))
        this.incomplete.set(name, (this.incomplete.get(name) ?? 0) + 1);
    }
  }

  private grow(at: number): void {
    if (at >= MOST_VALUES) throw tooMany(MOST_VALUES, "values to join", "Split it by series, or give one wide table");
    this.links = reaching(this.links, at);
    this.owners = reaching(this.owners, at);
    this.slotOf = reaching(this.slotOf, at);
    this.values = reaching(this.values, at);
  }
}
