import type { AllocationStanding } from "../../engine/game.ts";
import type { Regrets } from "../../engine/regrets.ts";
import { type AttackOptions, attackWithPauses, mostForced } from "../attack.ts";

/** One result of the paper, beside what was measured. Plain JSON. */
export interface Finding {
  readonly title: string;
  readonly claim: string;
  readonly head: readonly string[];
  readonly rows: readonly (readonly (string | number | null)[])[];
  /** Whether the measurements agree with the claim; null where none can tell. */
  readonly holds: boolean | null;
  readonly remark: string;
}

/** The largest regrets that adversaries forced after any round, each perhaps on its own sequence. */
export interface Forced extends Regrets {
  readonly bounds: AllocationStanding["bounds"];
}

/** Rounding allowed when a regret is compared with a bound that it can reach. */
const ROUNDING = 1e-6;

export function within(regret: number, bound: number | null): boolean {
  return regret <= (bound ?? Infinity) + ROUNDING;
}

/** The power of T at which values grow, by least squares on logarithms. */
export function growthOf(horizons: readonly number[], values: readonly number[]): number {
  const logs = horizons.map(Math.log);
  const middle = logs.reduce((total, log) => total + log) / logs.length;
  const along = (terms: readonly number[]): number =>
    terms.reduce((sum, term, i) => sum + term * (logs[i] - middle), 0);
  return Number((along(values.map(Math.log)) / along(logs)).toFixed(2));
}

/** Runs the experiments' attacks, each once however many findings quote it. */
export class Lab {
  /** A hundredth of the longest, a tenth, and the longest. They are even, as Theorem 1 assumes. */
  readonly horizons: readonly number[];
  readonly rounds: number;
  private readonly done = new Map<string, Forced>();

  constructor(
    longest: number,
    private readonly pause: (rounds: number) => void | Promise<void>,
  ) {
    this.horizons = [200, 20, 2].map((part) => 2 * Math.round(longest / part));
    this.rounds = this.horizons[2];
  }

  async force(options: AttackOptions, rounds = this.rounds): Promise<Forced> {
    const key = JSON.stringify([options, rounds]);
    const known = this.done.get(key);
    if (known) return known;
    const results = await attackWithPauses({ ...options, rounds }, (_share, played) => this.pause(played));
    const forced = { ...mostForced(results), bounds: results[0].bounds };
    this.done.set(key, forced);
    return forced;
  }

  /** At each horizon. */
  async sweep(options: AttackOptions): Promise<Forced[]> {
    const forced: Forced[] = [];
    for (const rounds of this.horizons) forced.push(await this.force(options, rounds));
    return forced;
  }

  growth(forced: readonly Forced[], regret: keyof Regrets): number {
    return growthOf(
      this.horizons,
      forced.map((one) => one[regret]),
    );
  }
}
