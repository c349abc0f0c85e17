import { DAY, isMissing, textOf } from "./cells.ts";
import { UNREADABLE } from "./numbers.ts";
import type { Styles } from "./table.ts";
import { offsetOf } from "./zones.ts";

// Date libraries take 2 to 6 µs for a time, against 0.2 to 1 here, and one long series has a new time in every row.
// They must also be told each form, and they refuse a week 53 that ISO lacks or take it for week 1.

export type DateOrder = NonNullable<Styles["dates"]>;

/** The starts of months' names in English, German, French, Spanish, Italian, Portuguese and Dutch, without accents. */
const MONTHS =
  "jan|ene|gen fe[bv] mar|mrz|mrt|maa a[pvb]r ma[yig]|mei jun|juin|giu jul|juil|lug aug|aou|ago se[pt] o[cku]t|ott nov de[cz]|dic"
    .split(" ")
    .map((starts) => new RegExp(`^(?:${starts})`));

const CLOCK =
  /(?:t|,? +(?:at )?|_)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)? ?(z|utc|gmt)?(?:([-+])(\d\d):?(\d\d)?)?(?: ?(ces?t|[ecmp][sd]t|bst))?$/;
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

function firstMondayOf(year: number): number {
  const fourth = Date.UTC(year, 0, 4);
  return fourth - DAY * ((new Date(fourth).getUTCDay() + 6) % 7);
}

/**
 * The Monday of an ISO week. Other calendars, such as the epidemiological one, have a week 53 in other years, and
 * `strftime` has a week 0. Those go on the Sunday before week 1, so that every week keeps a place of its own.
 */
function weekOf([, year, week, weekday = "1"]: string[]): number {
  const [first, next] = [0, 1].map((later) => firstMondayOf(Number(year) + later));
  if (Number(week) > 53) return UNREADABLE;
  if (Number(week) === 0) return first - DAY / 2;
  return Math.min(first + 7 * DAY * (Number(week) - 1), next - DAY) + DAY * (Number(weekday) - 1);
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
  [/^(\d{4})[- ]?(?:[ek]?w|week ?)(\d\d?)(?:-([1-7]))?$/, weekOf],
  [/^(\d{4})(?:[-/ ]m?|m|[- ]?(?=\p{L}{3}))(\d\d?|\p{L}{3,})\.?$/u, ([, y, m]) => dayOf(y, monthOf(m))],
  [/^(\d\d?(?=[-/]\d{4})|\p{L}{3,}(?=[-/.' ]|\d{4}))[-/.' ]*(\d{4}|\d\d)$/u, ([, m, y]) => dayOf(y, monthOf(m))],
];

const ISO = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d:\d\d(?:\.0+)?(?:Z|[-+]\d\d:\d\d)?)?$/;

/** A time as a cell gives it. */
export interface Moment {
  /** Milliseconds since 1970, NaN or UNREADABLE. A time without a zone counts as UTC. */
  readonly time: number;
  /** Milliseconds by which its zone is ahead of UTC, or NaN if it states none. */
  readonly offset: number;
}

export function moment(local: number, offset = Number.NaN): Moment {
  return { time: local - (offset || 0), offset };
}

/** A date, time, week, month or quarter. */
export function readMoment(cell: string, order: DateOrder): Moment {
  if (ISO.test(cell)) return readIso(cell);
  const shown = textOf(cell);
  if (isMissing(shown)) return moment(Number.NaN);
  if (shown.length > 80) return moment(UNREADABLE);
  const text = shown.toLowerCase().replace(/\s+/g, " ").replace(WEEKDAY, "");
  const clock = CLOCK.exec(text);
  const date = clock ? text.slice(0, clock.index) : text;
  for (const [form, read] of FORMS) {
    const found = form.exec(date);
    if (found) return clock ? atClock(read(found, order), clock) : moment(read(found, order));
  }
  return moment(UNREADABLE);
}

export function readDate(cell: string, order: DateOrder): number {
  return readMoment(cell, order).time;
}

/** Digits alone, such as 202401 or 20240131, as the start of that month or day. */
export function readCompactDate(text: string): number {
  const [, year, month, day = "1"] = /^((?:19|20)\d\d)(\d\d)(\d\d)?(?:\.0+)?$/.exec(text) ?? [];
  return year === undefined ? UNREADABLE : dayOf(year, Number(month), Number(day));
}

/** One long series has a new time in every row, and nearly always in this form. */
function readIso(text: string): Moment {
  const pair = (at: number): number => 10 * text.charCodeAt(at) + text.charCodeAt(at + 1) - 528;
  const day = dayOf(text.slice(0, 4), pair(5), pair(8));
  const { length } = text;
  if (length === 10) return moment(day);
  const local = day + timeOfDay(pair(11), pair(14), pair(17));
  if (length > 19 && text[length - 3] === ":")
    return moment(local, offsetOf(text[length - 6], pair(length - 5), pair(length - 2)));
  return moment(local, text[length - 1] === "Z" ? 0 : Number.NaN);
}

function timeOfDay(hours: number, minutes: number, seconds: number): number {
  return hours > 24 || minutes > 59 || seconds >= 61 ? UNREADABLE : 1000 * (3600 * hours + 60 * minutes + seconds);
}

function atClock(day: number, clock: string[]): Moment {
  const [, hour, minute, second = "0", half, utc, sign, zoneHours, zoneMinutes = "0", zone] = clock;
  const hours = half ? (Number(hour) % 12) + (half === "p" ? 12 : 0) : Number(hour);
  const local = day + timeOfDay(hours, Number(minute), Number(second.replace(",", ".")));
  if (sign) return moment(local, offsetOf(sign, Number(zoneHours), Number(zoneMinutes)));
  return moment(local, zone ? 3_600_000 * ZONES[zone] : utc ? 0 : Number.NaN);
}
