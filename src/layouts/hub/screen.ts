import { SUM_TOLERANCE } from "../../engine/intake.ts";
import { LARGEST_VALUE } from "../../engine/options.ts";
import { chooseLevels, roundLevel } from "../intervals.ts";
import type { OutputRules } from "./config.ts";
import { type IdCodes, NA } from "./ids.ts";
import type { Offer, Task } from "./read-round.ts";
import type { Tally } from "./tally.ts";

/** The forecasts of a task that can be combined. */
export interface Screened {
  /** Levels, categories, or NA alone for a point. */
  readonly outputIds: readonly string[];
  /** By model, one value for each of those ids. */
  readonly forecasts: ReadonlyMap<string, Float64Array>;
}

/** A model's values by output type id. */
type Said = Map<string, number>;

/** Checks each model's forecast of a task, and settles the levels or categories. What it leaves out, it counts. */
export class Screen {
  /** By code, the level in its one spelling, or NA if it is none. */
  private readonly levels: string[] = [];

  constructor(
    private readonly codes: IdCodes,
    private readonly tally: Tally,
  ) {}

  run({ type, offers }: Task, rules: OutputRules | undefined): Screened {
    const required = type === "quantile" ? (rules?.ids.required ?? []) : [];
    const sound = new Map<Offer, Said>();
    for (const offer of offers) {
      const said = this.read(offer, type, rules);
      const fault = typeof said === "string" ? said : faultIn(said, type, required);
      if (fault) this.leave(offer, fault);
      else sound.set(offer, said as Said);
    }
    const outputIds = idsFor(type, [...sound.values()], rules);
    const forecasts = new Map<string, Float64Array>();
    for (const [offer, said] of sound) {
      const values = new Float64Array(outputIds.length);
      // A pmf that sums to 1 without some category gives it 0.
      const absent = type === "pmf" ? 0 : Number.NaN;
      for (let k = 0; k < values.length; k++) values[k] = said.get(outputIds[k]) ?? absent;
      if (values.includes(Number.NaN)) this.leave(offer, INCOMPLETE);
      else {
        forecasts.set(offer.model, values);
        const spare = said.size - values.length;
        if (spare > 0) this.tally.add(spare, "row", "other models do not give that level", [offer.model], offer.place);
      }
    }
    return { outputIds, forecasts };
  }

  /** A model's values, or why they cannot be used. */
  private read({ codes, values, model, place }: Offer, type: string, rules: OutputRules | undefined): Said | string {
    const low = Math.max(rules?.minimum ?? -Infinity, type === "pmf" ? 0 : -LARGEST_VALUE);
    const high = Math.min(rules?.maximum ?? Infinity, type === "pmf" ? 1 : LARGEST_VALUE);
    const said: Said = new Map();
    for (let row = 0; row < codes.length; row++) {
      const id = type === "quantile" ? this.level(codes[row]) : type === "pmf" ? this.codes.ids[codes[row]] : NA;
      const value = values[row];
      if ((type === "quantile" || type === "pmf") && (id === NA || rules?.ids.allowed.has(id) === false)) {
        this.tally.add(1, "row", `output_type_id is not one of the hub's ${type} ids`, [model], place);
      } else if (value < low || value > high) return "a value is outside the hub's bounds";
      else if (!Number.isNaN(value)) {
        if ((said.get(id) ?? value) !== value) return "it has two values for one output_type_id";
        said.set(id, value);
      }
    }
    return said;
  }

  private level(code: number): string {
    if (this.levels[code] === undefined) {
      const level = roundLevel(Number(this.codes.ids[code]));
      this.levels[code] = level >= 0 && level <= 1 ? String(level) : NA;
    }
    return this.levels[code];
  }

  private leave({ model, place }: Offer, reason: string): void {
    this.tally.add(1, "forecast", reason, [model], place);
  }
}

const INCOMPLETE = "some levels are missing";

function faultIn(said: Said, type: string, required: readonly string[]): string | undefined {
  if (said.size === 0) return "it has no value";
  if (type !== "pmf") return required.every((id) => said.has(id)) ? undefined : INCOMPLETE;
  let total = 0;
  for (const value of said.values()) total += value;
  return Math.abs(total - 1) > SUM_TOLERANCE ? "its probabilities do not sum to 1" : undefined;
}

function idsFor(type: string, sound: readonly Said[], rules: OutputRules | undefined): string[] {
  if (type === "pmf") {
    const given = new Set([...(rules?.ids.required ?? []), ...sound.flatMap((said) => [...said.keys()])]);
    return rules ? [...rules.ids.allowed].filter((id) => given.has(id)) : [...given].sort();
  }
  if (type !== "quantile" || sound.length === 0) return [NA];
  const first = [...sound[0].keys()];
  const alike = sound.every((said) => said.size === first.length && first.every((id) => said.has(id)));
  const given = (alike ? sound.slice(0, 1) : sound).map((said) => [...said.keys()].map(Number));
  return chooseLevels(given).map(String);
}
