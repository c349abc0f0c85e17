import { DAY } from "../../formats/cells.ts";
import type { Rows } from "../dataset.ts";
import { UNSTATED } from "../keys/key-reader.ts";
import { HOUR, monthsBefore, WEEK } from "../keys/periods.ts";

/** The rows of so many series are used to find what a step is. */
const PROBED_SERIES = 20;
const PROBED_ROWS = 20_000;

type StepsBack = (time: number, steps: number) => number;

/** Longest first: where two units fit alike, the longer lets forecasts know less. */
const UNITS: Readonly<Record<string, StepsBack>> = {
  quarter: (time, steps) => monthsBefore(time, 3 * steps),
  month: monthsBefore,
  week: (time, steps) => time - steps * WEEK,
  day: (time, steps) => time - steps * DAY,
  hour: (time, steps) => time - steps * HOUR,
};

type OriginOf = (series: string, time: number, steps: number) => number;

function placeIn(sorted: Float64Array, value: number): number {
  let [low, high] = [0, sorted.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Finds when forecasts were made from how many steps ahead they are. It must first see every row. */
export class StepsAhead {
  /** The number of a forecast's first step: 1, unless the file counts from 0 or has nowcasts before it. */
  first = 1;
  private readonly times = new Map<string, Set<number>>();
  private readonly probed = new Set<string>();
  private readonly probes: Parameters<OriginOf>[] = [];

  see({ length, series, time, cutoff: steps }: Rows): void {
    for (let row = 0; time && steps && row < length; row++) {
      const name = series?.[row] ?? "";
      if (!this.times.get(name)?.add(time[row])) this.times.set(name, new Set([time[row]]));
      if (steps[row] === UNSTATED) continue;
      this.first = Math.min(this.first, steps[row]);
      if (this.probed.size < PROBED_SERIES) this.probed.add(name);
      if (this.probes.length < PROBED_ROWS && this.probed.has(name)) this.probes.push([name, time[row], steps[row]]);
    }
  }

  /**
   * A step is the unit that the column's name gives. Otherwise it is the way from one time of a series to its next, which
   * passes over weekends and nights, unless a unit of the calendar gathers the rows into fewer rounds.
   */
  originOf(isDated: boolean, named: string | undefined): OriginOf {
    // The origin follows the last time that was known by the least amount.
    const by =
      (back: StepsBack, least: number): OriginOf =>
      (_, time, steps) =>
        back(time, steps - this.first + 1) + least;
    if (isDated && named) return by(UNITS[named], 1);
    const units = isDated ? Object.values(UNITS).map((back) => by(back, 1)) : [by((time, steps) => time - steps, 1)];
    const candidates = [this.byOwnTimes(), ...units];
    const rounds = candidates.map((of) => new Set(this.probes.map((row) => `${of(...row)} ${row[0]}`)).size);
    return candidates[rounds.indexOf(Math.min(...rounds))];
  }

  private byOwnTimes(): OriginOf {
    const sorted = new Map([...this.times].map(([series, times]) => [series, Float64Array.from(times).sort()]));
    this.times.clear();
    // Before a series' first time, steps are as long as the shortest anywhere.
    let step = Infinity;
    for (const times of sorted.values())
      for (let i = 1; i < times.length; i++) step = Math.min(step, times[i] - times[i - 1]);
    return (series, time, steps) => {
      const times = sorted.get(series) as Float64Array;
      const place = placeIn(times, time) - (steps - this.first);
      return place >= 0 ? times[place] : times[0] + place * (step === Infinity ? 1 : step);
    };
  }
}
