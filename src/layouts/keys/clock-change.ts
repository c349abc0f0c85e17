import { DAY } from "../../formats/cells.ts";
import { offsetIn } from "../../formats/zones.ts";
import { HOUR, WEEK } from "./periods.ts";

/** 4 January 1970 was a Sunday. */
const FIRST_SUNDAY = 3 * DAY;
/** Clocks go back early on a Sunday, in these months (from 0) of the northern or southern autumn. */
const MONTHS = [2, 3, 8, 9, 10];

/** Between them, these have had nearly every rule for putting the clocks back. */
const ZONES = "America/New_York Europe/London Europe/Berlin Europe/Athens Australia/Sydney Pacific/Auckland".split(" ");

/** Whether the local hour that starts at this time happened twice somewhere. */
function happenedTwice(hour: number): boolean {
  return ZONES.some((zone) => {
    const [summer, winter] = [offsetIn(zone, hour - DAY), offsetIn(zone, hour + DAY)];
    return summer > winter && [summer, winter].every((offset) => offsetIn(zone, hour - offset) === offset);
  });
}

interface Night {
  readonly day: number;
  /** The first time seen that night, which tells whether the rows run forward or backward. */
  readonly first: number;
  readonly seen: Set<number>;
  /** The hour that repeats, once one has. */
  hour?: number;
}

/**
 * Local times pass through one hour twice when the clocks go back. Sorted as they stand, the two passes would be
 * interleaved, and outcomes used early. So the pass that is read second is squeezed into a second of its own.
 */
export class ClockChange {
  private readonly nights = new Map<string, Night>();
  /** Whole days cannot repeat an hour, and many series of them would each be remembered for nothing. */
  private timed = false;
  private readonly twice = new Map<number, boolean>();
  found = false;

  /** `keyOf` names the sequence of times that a row belongs to. */
  untangle(times: Float64Array, keyOf: (row: number) => string): void {
    this.timed ||= times.some((time) => time % DAY !== 0);
    for (let row = 0; row < times.length && this.timed; row++) {
      const time = times[row];
      const sinceSunday = time - FIRST_SUNDAY - WEEK * Math.floor((time - FIRST_SUNDAY) / WEEK);
      if (sinceSunday <= 5 * HOUR && MONTHS.includes(new Date(time).getUTCMonth())) {
        times[row] = this.place(keyOf(row), time, time - sinceSunday);
      }
    }
  }

  private place(key: string, time: number, day: number): number {
    let night = this.nights.get(key);
    if (night?.day !== day) {
      night = { day, first: time, seen: new Set() };
      this.nights.set(key, night);
    }
    const hour = time - ((time - day) % HOUR);
    if (!night.seen.has(time)) {
      night.seen.add(time);
      return time;
    }
    // A repeat in the night's first hour, or in a second hour, is an ordinary one.
    night.hour ??= hour;
    const { first } = night;
    if (night.hour !== hour || (first >= hour && first < hour + HOUR) || hour === day) return time;
    if (!this.twice.has(hour)) this.twice.set(hour, happenedTwice(hour));
    if (!this.twice.get(hour)) return time;
    const moved = (first < hour ? hour + HOUR : hour) - 1000 + (time - hour) / 3600;
    this.found = true;
    return moved;
  }
}
