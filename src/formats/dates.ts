import { DAY, isMissing, textOf } from "./cells.ts";
import { UNREADABLE } from "./numbers.ts";
import type { Styles } from "./table.ts";

export type DateOrder = NonNullable<Styles["dates"]>;

/** The starts of months' names in English, German, French, Spanish, Italian, Portuguese and Dutch, without accents. */
const MONTHS =
  "jan|ene|gen fe[bv] mar|mrz|mrt|maa a[pvb]r ma[yig]|mei jun|juin|giu jul|juil|lug aug|aou|ago se[pt] o[cku]t|ott nov de[cz]|dic"
    .split(" ")
    .map((starts) => new RegExp(`^(?:${starts})`));

const CLOCK =
  /(?:t|,? +(?:at )?|_)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)? ?(?:z|utc|gmt)?(?:([-+])(\d\d):?(\d\d)?)?(?: ?(ces?t|[ecmp][sd]t|bst))?$/;
/** Hours ahead of UTC, for the zones that R and spreadsheets print by name. */
const ZONES: Record<string, number> = {
  cet: 1,
  cest: 2,
  bst: 1,
  est: -5,
  edt: -4,
  cst: -6,
  cdt: -5,
  mst: -7,
  mdt: -6,
  pst: -8,
  pdt: -7,
};
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;

function dayOf(year: string, month: number, day = 1): number {
  const short = Number(year);
  const full = year.length === 4 ? short : year.length === 2 ? short + (short < 69 ? 2000 : 1900) : Number.NaN;
  const time = Date.UTC(full, month - 1, day);
  return full >= 100 && month >= 1 && month <= 12 && day >= 1 && time < Date.UTC(full, month) ? time : UNREADABLE;
}

function monthOf(word: string): number {
  const plain = word.normalize("NFD").replace(/\p{M}/gu, "");
  return /^\d/.test(word) ? Number(word) : MONTHS.findIndex((starts) => starts.test(plain)) + 1;
}

function quarterOf(year: string, quarter: string): number {
  return dayOf(year, 3 * Number(quarter) - 2);
}

/** The Monday of an ISO week. */
function weekOf(year: string, week: string): number {
  const fourth = dayOf(year, 1, 4);
  return Number(week) > 53
    ? UNREADABLE
    : fourth + DAY * (7 * (Number(week) - 1) - ((new Date(fourth).getUTCDay() + 6) % 7));
}

function inOrder([, a, b, c]: string[], order: DateOrder): number {
  if (order === "ymd") return dayOf(a, Number(b), Number(c));
  return order === "dmy" ? dayOf(c, Number(b), Number(a)) : dayOf(c, Number(a), Number(b));
}

const FORMS: readonly [RegExp, (found: string[], order: DateOrder) => number][] = [
  [
    /^(\d{4})[-/. 年]+(\d\d?|\p{L}{3,})[-/. 月]+(\d\d?)[.日]?(?:\/\d{4}-\d\d-\d\d)?$/u,
    ([, y, m, d]) => dayOf(y, monthOf(m), Number(d)),
  ],
  [/^(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{4}|\d\d)$/, inOrder],
  [
    /^(\d\d?)(?:st|nd|rd|th|er)?[-/. ]*(?:de )?(\p{L}{3,})[-/., ]*(?:de )?(\d{4}|\d\d)$/u,
    ([, d, m, y]) => dayOf(y, monthOf(m), Number(d)),
  ],
  [/^(\p{L}{3,})[-/. ]+(\d\d?)(?:st|nd|rd|th)?[-/, ]+(\d{4}|\d\d)$/u, ([, m, d, y]) => dayOf(y, monthOf(m), Number(d))],
  [/^(\d{4})[-/ ]?q([1-4])$/, ([, y, q]) => quarterOf(y, q)],
  [/^(?:q([1-4])|([1-4])q)[-/ ]?(\d{4}|\d\d)$/, ([, q, other, y]) => quarterOf(y, q ?? other)],
  [/^(\d{4})[- ]?w(\d\d?)$/, ([, y, w]) => weekOf(y, w)],
  [/^(\d{4})(?:[-/ ]m?|m|[- ]?(?=\p{L}{3}))(\d\d?|\p{L}{3,})\.?$/u, ([, y, m]) => dayOf(y, monthOf(m))],
  [/^(\d\d?(?=[-/]\d{4})|\p{L}{3,}(?=[-/.' ]|\d{4}))[-/.' ]*(\d{4}|\d\d)$/u, ([, m, y]) => dayOf(y, monthOf(m))],
];

const ISO = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d:\d\d)?$/;

/** A date, time, week, month or quarter as milliseconds since 1970, NaN or UNREADABLE. A time without a zone counts as UTC. */
export function readDate(cell: string, order: DateOrder): number {
  if (ISO.test(cell)) {
    const pair = (at: number): number => 10 * cell.charCodeAt(at) + cell.charCodeAt(at + 1) - 528;
    const day = dayOf(cell.slice(0, 4), pair(5), pair(8));
    return cell.length === 10 ? day : day + timeOfDay(pair(11), pair(14), pair(17));
  }
  const shown = textOf(cell);
  if (isMissing(shown)) return Number.NaN;
  if (shown.length > 80) return UNREADABLE;
  const text = shown.toLowerCase().replace(/\s+/g, " ").replace(WEEKDAY, "");
  const clock = CLOCK.exec(text);
  const date = clock ? text.slice(0, clock.index) : text;
  for (const [form, read] of FORMS) {
    const found = form.exec(date);
    if (found) return read(found, order) + (clock ? readClock(clock) : 0);
  }
  return UNREADABLE;
}

function timeOfDay(hours: number, minutes: number, seconds: number): number {
  return hours > 24 || minutes > 59 || seconds >= 61 ? UNREADABLE : 1000 * (3600 * hours + 60 * minutes + seconds);
}

function readClock([, hour, minute, second = "0", half, sign, zoneHours, zoneMinutes = "0", zone]: string[]): number {
  const hours = half ? (Number(hour) % 12) + (half === "p" ? 12 : 0) : Number(hour);
  const ahead = sign ? Number(`${sign}1`) * (60 * Number(zoneHours) + Number(zoneMinutes)) : 60 * (ZONES[zone] ?? 0);
  return timeOfDay(hours, Number(minute), Number(second.replace(",", "."))) - 60_000 * ahead;
}
