// A journal as plain JSON. A state has dozens of entries for each series, so they are stored by column.
import { decodeNumbers, encodeNumbers } from "../../base/encoding.ts";
import { type Entry, Journal, NOTHING, STAGES } from "./journal.ts";

/** Stored names of the columns with one number for each entry, and of those with a list. */
const NUMBERS = [
  "cutoff",
  "time",
  "nth",
  "stage",
  "moment",
  "id",
  "actual",
  "known",
  "givenUp",
  "horizon",
  "anchor",
  "zoneOffset",
  "fingerprint",
  "form",
  "trust",
  "bestLead",
] as const;
const LISTS = ["levels", "forecasts", "issued", "explained"] as const;

export interface SavedJournal {
  readonly length: number;
  readonly columns: Readonly<Record<(typeof NUMBERS)[number], string>>;
  /** For each: the entries' lengths as a column, and all their numbers. */
  readonly lists: Readonly<Record<(typeof LISTS)[number], readonly [string, string]>>;
  /** Of the last entries: those before have none. */
  readonly labels: readonly (string | null)[];
  readonly experts: readonly string[];
  readonly categories?: readonly string[];
  /** A cutoff, time and place among repeats, or nothing. */
  readonly latest: string;
  /** A time, place among repeats and outcome for each. */
  readonly early: string;
  /** The latest time, and the count and hash of the outcomes. */
  readonly forgotten: string;
  readonly hasRepeats: boolean;
  readonly wasRestarted: boolean;
  readonly wasNearFloor: boolean;
}

/** Runs of equal steps, as triples of a count, a first value and a step, where that is shorter. They are marked by `*`. */
function encodeColumn(values: readonly number[]): string {
  const runs: number[] = [];
  for (let at = 0; at < values.length && runs.length < values.length; ) {
    const first = values[at];
    const step = values[at + 1] - first || 0;
    let count = 1;
    while (at + count < values.length && Object.is(values[at + count], step === 0 ? first : first + count * step))
      count++;
    runs.push(count, first, step);
    at += count;
  }
  return runs.length < values.length ? `*${encodeNumbers(runs)}` : encodeNumbers(values);
}

function decodeColumn(text: string, length: number): number[] {
  const runs = text.startsWith("*") ? decodeNumbers(text.slice(1)) : undefined;
  const values = runs ? [] : decodeNumbers(text);
  for (let at = 0; runs && at < runs.length; at += 3) {
    const [count, first, step] = [Math.min(runs[at], length + 1), runs[at + 1], runs[at + 2]];
    for (let i = 0; i < count; i++) values.push(step === 0 || i === 0 ? first : first + i * step);
  }
  if (values.length !== length) throw new Error("a column of remembered rows has the wrong size");
  return values;
}

function numberOf(entry: Entry, column: (typeof NUMBERS)[number]): number {
  return column === "stage" ? STAGES.indexOf(entry.stage) : Number(entry[column]);
}

function byName<K extends string, V>(names: readonly K[], value: (name: K) => V): Record<K, V> {
  return Object.fromEntries(names.map((name) => [name, value(name)])) as Record<K, V>;
}

export function saveJournal(journal: Journal): SavedJournal {
  const { entries, latest, forgotten } = journal;
  const firstLabel = entries.findIndex(({ label }) => label !== undefined);
  return {
    length: entries.length,
    columns: byName(NUMBERS, (column) => encodeColumn(entries.map((entry) => numberOf(entry, column)))),
    lists: byName(LISTS, (list) => {
      const numbers: number[] = [];
      for (const entry of entries) for (const value of entry[list]) numbers.push(value);
      return [encodeColumn(entries.map((entry) => entry[list].length)), encodeNumbers(numbers)] as const;
    }),
    labels: firstLabel < 0 ? [] : entries.slice(firstLabel).map(({ label }) => label ?? null),
    experts: journal.experts,
    categories: journal.categories,
    latest: encodeNumbers(latest ? [latest.cutoff, latest.time, latest.nth] : []),
    early: encodeNumbers(journal.early.flatMap(({ time, nth, actual }) => [time, nth, actual])),
    forgotten: encodeNumbers([forgotten.time, forgotten.outcomes, forgotten.hash]),
    hasRepeats: journal.hasRepeats,
    wasRestarted: journal.wasRestarted,
    wasNearFloor: journal.wasNearFloor,
  };
}

export function triplesOf(text: string): number[][] {
  const numbers = decodeNumbers(text);
  return Array.from({ length: numbers.length / 3 }, (_, row) => numbers.slice(3 * row, 3 * row + 3));
}

function listsOf([sizes, text]: readonly [string, string], length: number): (readonly number[])[] {
  const numbers = decodeNumbers(text);
  let end = 0;
  const lists = decodeColumn(sizes, length).map((size) => {
    end += size;
    return size === 0 ? NOTHING : numbers.slice(end - size, end);
  });
  if (end !== numbers.length) throw new Error("the remembered rows have the wrong size");
  return lists;
}

export function restoreJournal(saved: SavedJournal): Journal {
  const { length, labels } = saved;
  const columns = byName(NUMBERS, (column) => decodeColumn(saved.columns[column], length));
  const lists = byName(LISTS, (list) => listsOf(saved.lists[list], length));
  const journal = new Journal();
  journal.entries = columns.time.map((time, i) => ({
    cutoff: columns.cutoff[i],
    time,
    nth: columns.nth[i],
    stage: STAGES[columns.stage[i]],
    moment: columns.moment[i],
    id: columns.id[i],
    actual: columns.actual[i],
    known: columns.known[i],
    givenUp: columns.givenUp[i] === 1,
    horizon: columns.horizon[i],
    anchor: columns.anchor[i],
    zoneOffset: columns.zoneOffset[i],
    fingerprint: columns.fingerprint[i],
    form: columns.form[i],
    label: labels[i - length + labels.length] ?? undefined,
    levels: lists.levels[i],
    forecasts: lists.forecasts[i],
    issued: lists.issued[i],
    trust: columns.trust[i],
    bestLead: columns.bestLead[i],
    explained: lists.explained[i],
  }));
  journal.experts = [...saved.experts];
  journal.categories = saved.categories;
  [journal.latest] = triplesOf(saved.latest).map(([cutoff, time, nth]) => ({ cutoff, time, nth }));
  journal.early = triplesOf(saved.early).map(([time, nth, actual]) => ({ cutoff: Number.NaN, time, nth, actual }));
  [journal.forgotten.time, journal.forgotten.outcomes, journal.forgotten.hash] = decodeNumbers(saved.forgotten);
  journal.hasRepeats = saved.hasRepeats;
  journal.wasRestarted = saved.wasRestarted;
  journal.wasNearFloor = saved.wasNearFloor;
  return journal;
}
