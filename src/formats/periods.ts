import { DAY, Day, spell } from "./cells.ts";
import { readDate } from "./dates.ts";

// pandas stores a Period as a count of periods since 1970. It is read as the text that pandas writes in a CSV file.

export interface Periods {
  textOf(count: number): string;
  countOf(text: string): number;
}

const WEEKDAYS = ["SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"];
const LENGTHS = new Map(Object.entries({ D: DAY, h: 3.6e6, H: 3.6e6, min: 60_000, T: 60_000, s: 1000, S: 1000 }));

function partsOfYear(parts: number, spellPart: (part: number) => string): Periods {
  return {
    textOf(count) {
      const years = Math.floor(count / parts);
      return `${1970 + years}${spellPart(count - parts * years + 1)}`;
    },
    countOf: (text) => parts * (Number(text.slice(0, 4)) - 1970) + Number(text.slice(5) || 1) - 1,
  };
}

function spans(length: number, start: number, spellStart: (time: number) => string): Periods {
  return {
    textOf: (count) => spellStart(start + count * length),
    countOf: (text) => (readDate(text, "ymd") - start) / length,
  };
}

/** For a frequency such as `M`, `Q-DEC` or `W-SUN`. The counts of a rarer one stay numbers, which keep their order. */
export function periodsOf(frequency: string): Periods {
  const [unit, end = "SUN"] = frequency.replace(/^\d+/, "").split("-");
  const day = (time: number): string => spell(new Day(time));
  if (unit === "Y" || unit === "A") return partsOfYear(1, () => "");
  if (unit === "Q") return partsOfYear(4, (quarter) => `Q${quarter}`);
  if (unit === "M") return partsOfYear(12, (month) => `-${String(month).padStart(2, "0")}`);
  if (unit === "W")
    return spans(7 * DAY, DAY * (WEEKDAYS.indexOf(end) - 10), (time) => `${day(time)}/${day(time + 6 * DAY)}`);
  const length = LENGTHS.get(unit);
  if (length === undefined) return { textOf: String, countOf: Number };
  return spans(length, 0, length === DAY ? day : (time) => spell(new Date(time)));
}
