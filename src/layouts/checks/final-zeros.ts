import { SafehedgeError } from "../../base/errors.ts";
import { counted } from "../../base/text.ts";
import type { Forecasts } from "../../engine/chunk.ts";
import type { Rows } from "../dataset.ts";

// Outcomes that have not happened yet, written as 0 by a spreadsheet or a `fillna`.

/** Zeros that are less likely than this are asked about. */
const UNLIKELY = 0.005;
/** In a daily job the newest outcomes are often placeholders, which later runs correct. */
const PROVISIONAL_TIMES = 2;

type Reread = () => AsyncIterable<Rows>;

/** Calls `visit` for each row with its series and time, where a row's place stands for a time that it lacks. */
function rowVisitor(visit: (series: string, time: number, part: Forecasts, row: number) => void): (rows: Rows) => void {
  let place = 0;
  return ({ length, series, time, parts: [part] }) => {
    for (let row = 0; row < length && part; row++) visit(series?.[row] ?? "", time?.[row] ?? place++, part, row);
  };
}

/** Per series, the last time whose outcome is not 0. */
async function lastOtherOutcomes(reread: Reread): Promise<Map<string, number>> {
  const last = new Map<string, number>();
  const visit = rowVisitor((series, time, { actual }, row) => {
    if (Math.abs(actual[row]) > 0 && time > (last.get(series) ?? -Infinity)) last.set(series, time);
  });
  for await (const rows of reread()) visit(rows);
  return last;
}

/** The same rows, with no outcome where a series ends in zeros. */
export async function* withoutFinalZeros(reread: Reread): AsyncIterable<Rows> {
  const last = await lastOtherOutcomes(reread);
  // A series with nothing but zeros ends when the others do.
  const latest = [...last.values()].reduce((a, b) => Math.max(a, b), -Infinity);
  const blank = rowVisitor((series, time, { actual }, row) => {
    // The parts share this array.
    if (time > (last.get(series) ?? latest)) actual[row] = Number.NaN;
  });
  for await (const rows of reread()) {
    blank(rows);
    yield rows;
  }
}

interface Ending {
  /** The outcomes before the final zeros: how many, how many of them are 0, and their total size. */
  earlier: number;
  earlierZeros: number;
  earlierSize: number;
  /** The times of the final zeros. */
  readonly times: Set<number>;
  /** Whether there are empty outcomes after the last that is not 0. */
  hasGaps: boolean;
  /** The forecasts beside the final zeros: how many, and their total size. */
  forecasts: number;
  forecastSize: number;
}

/** Asks where every series ends in zeros that neither its past nor its experts would expect. */
export class FinalZeros {
  private latest = -Infinity;
  private endsInZero = false;

  /** Notes whether the latest rows of all have an outcome of 0. Only then is the input read again. */
  watch({ length, time, parts: [part] }: Rows): void {
    const { actual, categories } = part as Forecasts;
    if (categories) return;
    if (!time) this.endsInZero = actual[length - 1] === 0;
    for (let row = 0; time && row < length; row++) {
      if (time[row] < this.latest) continue;
      this.endsInZero = actual[row] === 0 && (this.endsInZero || time[row] > this.latest);
      this.latest = time[row];
    }
  }

  async check(reread: Reread, place: string | undefined, column: string | undefined, isDaily: boolean): Promise<void> {
    if (!this.endsInZero) return;
    const endings = await endingsOf(reread);
    if (endings.some(({ times, hasGaps }) => times.size === 0 || hasGaps)) return;
    const total = (of: (ending: Ending) => number): number => endings.reduce((sum, ending) => sum + of(ending), 0);
    // Zeros come in runs, so a series that has had some before counts its whole run as one.
    const logChance = total(
      ({ earlier, earlierZeros, times }) =>
        (earlierZeros > 0 ? 1 : times.size) * Math.log((earlierZeros + 0.25) / (earlier + 1)),
    );
    const usual = total(({ earlierSize, earlier }) => earlierSize / earlier);
    const expected = total(({ forecastSize, forecasts }) => forecastSize / forecasts || 0);
    const longest = endings.reduce((most, { times }) => Math.max(most, times.size), 0);
    if (logChance > Math.log(UNLIKELY) || expected < usual / 2 || (isDaily && longest <= PROVISIONAL_TIMES)) return;
    const which =
      endings.length > 1
        ? "every series ends in outcomes of 0"
        : `the series ends in ${counted(longest, "outcome")} of 0`;
    throw new SafehedgeError("input", {
      place,
      column,
      cause: `${which}, which neither the earlier outcomes nor the forecasts make likely`,
      remedies: [
        { advice: "If they stand for outcomes that are not known yet", set: { finalZeros: "unknown" } },
        { advice: "If they happened", set: { finalZeros: "real" } },
      ],
    });
  }
}

/** How each series ends that ever had an outcome other than 0. */
async function endingsOf(reread: Reread): Promise<Ending[]> {
  const last = await lastOtherOutcomes(reread);
  const none = { earlier: 0, earlierZeros: 0, earlierSize: 0, hasGaps: false, forecasts: 0, forecastSize: 0 };
  const endings = new Map([...last.keys()].map((series): [string, Ending] => [series, { ...none, times: new Set() }]));
  const visit = rowVisitor((series, time, { actual, forecasts }, row) => {
    const ending = endings.get(series);
    if (!ending) return;
    const isFinal = time > (last.get(series) as number);
    if (Number.isNaN(actual[row])) ending.hasGaps ||= isFinal;
    else if (isFinal) {
      ending.times.add(time);
      const width = forecasts.length / actual.length;
      for (const value of forecasts.subarray(row * width, (row + 1) * width)) {
        if (Number.isNaN(value)) continue;
        ending.forecasts++;
        ending.forecastSize += Math.abs(value);
      }
    } else {
      ending.earlier++;
      ending.earlierZeros += Number(actual[row] === 0);
      ending.earlierSize += Math.abs(actual[row]);
    }
  });
  for await (const rows of reread()) visit(rows);
  return [...endings.values()];
}
