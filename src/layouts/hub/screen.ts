import { SUM_TOLERANCE } from "../../engine/intake.ts";
import { LARGEST_VALUE } from "../../engine/options.ts";
import { chooseLevels, roundLevel } from "../intervals.ts";
import { Numbering } from "../pivot/key-index.ts";
import type { OutputRules } from "./config.ts";
import { NA } from "./ids.ts";
import type { Offer, Task, Values } from "./read-round.ts";
import type { Tally } from "./tally.ts";

/** The forecasts of a task that can be combined. */
export interface Screened {
  /** Levels, categories, or NA alone for a point. */
  readonly outputIds: readonly string[];
  readonly models: readonly string[];
  /** Indexed `model * outputIds + k`. */
  readonly forecasts: Float64Array;
}

/** A model's values by slot, NaN where it gave none. A task's slots number its output type ids. */
interface Said {
  readonly offer: Offer;
  readonly values: number[];
}

const INCOMPLETE = "some levels are missing";
const NOT_ALLOWED = -1;

/** Checks each model's forecast of a task, and settles the levels or categories. What it leaves out, it counts. */
export function screen(task: Task, rules: OutputRules | undefined, rows: Values, tally: Tally): Screened {
  return new Screening(task.type, rules, rows, tally).run(task.offers);
}

class Screening {
  private readonly slots = new Numbering<string>();
  private readonly slotsByCode: number[] = [];
  private readonly required: readonly number[];
  private readonly low: number;
  private readonly high: number;

  constructor(
    private readonly type: string,
    private readonly rules: OutputRules | undefined,
    private readonly rows: Values,
    private readonly tally: Tally,
  ) {
    this.required = type === "quantile" ? (rules?.ids.required.map((id) => this.slots.of(id)) ?? []) : [];
    this.low = Math.max(rules?.minimum ?? -Infinity, type === "pmf" ? 0 : -LARGEST_VALUE);
    this.high = Math.min(rules?.maximum ?? Infinity, type === "pmf" ? 1 : LARGEST_VALUE);
  }

  run(offers: readonly Offer[]): Screened {
    const sound = offers.flatMap((offer) => {
      const said = { offer, values: this.slots.items.map(() => Number.NaN) };
      const fault = this.read(said) ?? this.faultIn(said.values);
      if (fault) this.tally.add(1, "forecast", fault, [offer.model], offer.place);
      return fault ? [] : [said];
    });
    const outputIds = this.chooseIds(sound);
    const slots = outputIds.map((id) => this.slots.of(id));
    const whole = this.type === "quantile" ? sound.filter((said) => this.hasLevels(said, slots)) : sound;
    const forecasts = new Float64Array(whole.length * slots.length);
    whole.forEach(({ values }, i) => {
      // A pmf that sums to 1 without some category gives it 0.
      for (let k = 0; k < slots.length; k++) forecasts[i * slots.length + k] = values[slots[k]] || 0;
    });
    return { outputIds, models: whole.map(({ offer }) => offer.model), forecasts };
  }

  /** Fills in a model's values. Returns why they cannot be used, if they cannot. */
  private read({ offer, values }: Said): string | undefined {
    const { rows, slotsByCode } = this;
    for (let row = offer.last; row >= 0; row = rows.previous[row]) {
      slotsByCode[rows.codes[row]] ??= this.slotOf(rows.outputIds.ids[rows.codes[row]]);
      const slot = slotsByCode[rows.codes[row]];
      const value = rows.values[row];
      if (slot === NOT_ALLOWED) {
        this.tally.add(1, "row", `output_type_id is not one of the hub's ${this.type} ids`, [offer.model], offer.place);
      } else if (value < this.low || value > this.high) return "a value is outside the hub's bounds";
      else if (!Number.isNaN(value)) {
        while (values.length <= slot) values.push(Number.NaN);
        if (isGiven(values[slot]) && values[slot] !== value) return "it has two values for one output_type_id";
        values[slot] = value;
      }
    }
    return undefined;
  }

  private slotOf(spelled: string): number {
    if (this.type !== "quantile" && this.type !== "pmf") return this.slots.of(NA);
    const level = roundLevel(Number(spelled));
    const id = this.type === "pmf" ? spelled : level >= 0 && level <= 1 ? String(level) : NA;
    return id === NA || this.rules?.ids.allowed.has(id) === false ? NOT_ALLOWED : this.slots.of(id);
  }

  private faultIn(values: readonly number[]): string | undefined {
    if (!values.some(isGiven)) return "it has no value";
    if (this.type !== "pmf") return this.required.every((slot) => isGiven(values[slot])) ? undefined : INCOMPLETE;
    const total = values.reduce((sum, value) => sum + (value || 0), 0);
    return Math.abs(total - 1) > SUM_TOLERANCE ? "its probabilities do not sum to 1" : undefined;
  }

  private chooseIds(sound: readonly Said[]): string[] {
    const { type, rules } = this;
    const ids = this.slots.items;
    const idsOf = ({ values }: Said): string[] => ids.filter((_, slot) => isGiven(values[slot]));
    if (type === "pmf") {
      const given = new Set([...(rules?.ids.required ?? []), ...sound.flatMap(idsOf)]);
      return rules ? [...rules.ids.allowed].filter((id) => given.has(id)) : [...given].sort();
    }
    if (type !== "quantile") return [NA];
    const alike = sound.every(({ values }) => countGiven(values) === ids.length);
    return chooseLevels((alike ? [ids] : sound.map(idsOf)).map((levels) => levels.map(Number))).map(String);
  }

  private hasLevels({ offer: { model, place }, values }: Said, slots: readonly number[]): boolean {
    const whole = slots.every((slot) => isGiven(values[slot]));
    const spare = countGiven(values) - slots.length;
    if (!whole) this.tally.add(1, "forecast", INCOMPLETE, [model], place);
    else if (spare > 0) this.tally.add(spare, "row", "other models do not give that level", [model], place);
    return whole;
  }
}

function isGiven(value: number | undefined): boolean {
  return value !== undefined && !Number.isNaN(value);
}

function countGiven(values: readonly number[]): number {
  let count = 0;
  for (let slot = 0; slot < values.length; slot++) if (isGiven(values[slot])) count++;
  return count;
}
