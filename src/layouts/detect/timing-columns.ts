import type { Remedy } from "../../base/errors.ts";
import { counted } from "../../base/text.ts";
import type { LayoutOptions, TimingKind } from "../dataset.ts";
import type { Header } from "../header.ts";
import { HORIZON, WINDOW, WINDOW_CELL } from "../names.ts";
import type { KeyColumns } from "./key-columns.ts";
import { groupsOf, isConstant, isConstantWithin, isCounting, isPatterned, wholeNumbersOf } from "./patterns.ts";

// Columns of windows and of steps ahead, which say when forecasts were made as well as a cutoff does.

export interface TimingColumn {
  readonly by: TimingKind;
  readonly column: number;
}

/** Whether whole numbers run as numbers of windows or steps do, which forecasts of counts do not. */
function runsInOrder(numbers: readonly number[]): boolean {
  const distinct = new Set(numbers);
  const first = Math.min(...distinct);
  const fromOne = (first === 0 || first === 1) && [...distinct].every((number) => number < first + distinct.size);
  return fromOne || isPatterned(numbers) || isCounting(numbers);
}

export function findWindow(
  header: Header,
  time: number | undefined,
  isExpert: (column: number) => boolean,
): number | undefined {
  const { sample } = header.table;
  // A `window` may also be `rolling` or `expanding`, which cover the same times, and a `split` may be `train` or `test`.
  const namesWindows = (column: number): boolean => {
    if (sample[column].every((text) => !text || WINDOW_CELL.test(text))) return true;
    if (time === undefined || !WINDOW.test(header.plain[column])) return false;
    const starts = new Set(groupsOf(header, [column]).map(([first]) => sample[time][first]));
    return starts.size > 1 && !sample[column].some((text) => /^(?:train|test|val)\D*$/i.test(text));
  };
  return header.free().find((column) => {
    if (isExpert(column)) return false;
    if (header.is(column, "text", "date")) return namesWindows(column);
    // tsibble numbers its windows in `.id`.
    const isNamed = header.names[column] === ".id" || WINDOW.test(header.plain[column]);
    const numbers = isNamed && wholeNumbersOf(header, column);
    return numbers && runsInOrder(numbers);
  });
}

export function findHorizon(
  header: Header,
  { series, time }: KeyColumns,
  isExpert: (column: number) => boolean,
): number | undefined {
  return header.free().find((column) => {
    const plain = header.plain[column];
    const steps =
      HORIZON.test(plain) && !isExpert(column) && !header.isLettered(column) && wholeNumbersOf(header, column);
    if (!steps || (plain.length === 1 && !runsInOrder(steps))) return false;
    // A `step` that never starts over only counts the rows.
    if (plain === "step" && groupsOf(header, [...series, column]).every(({ length }) => length === 1)) return false;
    // Within a day, a horizon that is always 1 may mean a day as well as a row.
    const isVague = time === undefined || header.table.sample[time].some((text) => /:(?<!00:)\d|:(?!00)\d/.test(text));
    return !isVague || steps.some((step) => step > 1);
  });
}

/** For a table whose dates are those of forecasting: each horizon is a series whose outcomes come that much later. */
export function eachStepApart(header: Header, { series }: KeyColumns, horizon: number, made: number): Remedy {
  const steps = wholeNumbersOf(header, horizon) ?? [1];
  return {
    advice: `If ${header.show(made)} is when each forecast was made, and moves on by one step or more at a time`,
    set: {
      series: header.namesOf([...series, horizon]),
      delay: Math.max(...steps) - Math.min(1, ...steps),
    },
  };
}

/** Asks about a column of windows or steps that cannot say by itself which outcomes each forecast could know. */
export function checkTiming(header: Header, keys: KeyColumns, options: LayoutOptions): void {
  const { series, time, timing, actual } = keys;
  if (!timing || timing.by === "cutoff") return;
  const { by, column } = timing;
  const [name, shown] = [header.names[column], header.show(column)];
  const ignore = { advice: "If it is something else", set: { exclude: [name] }, unset: [by] };
  if (time === undefined) {
    const addTime = { advice: "Add a column of times" };
    if (options.partial)
      header.refuse(`a daily job cannot place the rows by ${shown} alone`, [addTime, ignore], column);
    const hasOneWindow = by === "horizon" && groupsOf(header, [...series, column]).every(({ length }) => length === 1);
    if (options[by] !== undefined || hasOneWindow) return;
    header.refuse(
      `${shown} shows windows of forecasts, but without times it is not clear whether they overlap`,
      [{ advice: "If each starts after the one before has ended", set: { [by]: name } }, addTime, ignore],
      column,
    );
  }
  if (by !== "horizon" || options.horizon !== undefined || actual === undefined || isConstant(header, column)) return;
  // Forecasts of one time share its outcome.
  const sharesOutcome = (...more: number[]): boolean =>
    isConstantWithin(header, actual, groupsOf(header, [...series, time, ...more]));
  if (sharesOutcome() || !sharesOutcome(column)) return;
  const steps = counted(new Set(header.table.sample[column]).size, "value");
  header.refuse(
    `the ${steps} of ${shown} have different outcomes at one ${header.show(time)}, so that is not the time which they forecast`,
    [
      eachStepApart(header, keys, column, time),
      { ...ignore, advice: "If it is the hour of the day, or something else" },
      { advice: "Or add the time that each row forecasts" },
    ],
    column,
  );
}
