import type { Remedy } from "../../base/errors.ts";
import { MODEL } from "../names.ts";
import { loneForecast, separates, targetColumns } from "./labels.ts";
import { groupsOf, isConstant, isConstantWithin, movesBy, wholeNumbersOf } from "./patterns.ts";
import type { Roles } from "./roles.ts";

// The roles that a doubtful column may have, as remedies with the likeliest first.

/** Each is a list of one remedy, or of none where the table rules it out. */
function rolesFor(roles: Roles, column: number, together: readonly number[] = [column]) {
  const { header, series, time, timing } = roles;
  const name = header.names[column];
  const offer = (isPossible: boolean, advice: string, set: Remedy["set"]): Remedy[] =>
    isPossible ? [{ advice, set }] : [];
  const lacksTiming = !timing && time !== undefined;
  const mayBeModel =
    loneForecast(roles, column) !== undefined || (roles.model === undefined && MODEL.includes(header.plain[column]));
  const isDate = header.is(column, "date");
  return {
    series: offer(true, "If it tells series apart", { series: header.namesOf([...series, ...together]) }),
    model: offer(mayBeModel, "If it names the models", { model: name }),
    cutoff: offer(lacksTiming && precedesTime(roles, column), "If it says when each forecast was made", {
      cutoff: name,
    }),
    window: offer(lacksTiming && !isDate, "If it says which rows were forecast together", { window: name }),
    horizon: offer(lacksTiming && !!wholeNumbersOf(header, column), "If it counts the steps ahead", { horizon: name }),
    ignore: offer(true, "To leave it out", { exclude: [name] }),
  };
}

/** Whether a column holds dates beside dates, or numbers a little below the times. */
function precedesTime({ header, time }: Roles, column: number): boolean {
  if (time === undefined || header.is(time, "date")) return header.is(column, "date");
  const [made, times] = [column, time].map((one) => header.table.sampleNumbers(one));
  return times.every((moment, row) => made[row] < moment && made[row] > 0.9 * moment);
}

/** For a column that tells apart rows with one time. It `mayGo` if those rows are next to each other, and so one round. */
export function keyRemedies(roles: Roles, column: number, mayGo: boolean, together?: readonly number[]): Remedy[] {
  const { header, time, actual } = roles;
  const { series, model, cutoff, window, horizon, ignore } = rolesFor(roles, column, together);
  const last = mayGo ? ignore : [];
  // The first rows tell nothing where the column changes only further down.
  if (separates(roles, column) === 0) return [...model, ...cutoff, ...series, ...last];
  if (actual === undefined || time === undefined) return [...cutoff, ...series, ...model, ...window, ...last];
  // Series have outcomes of their own, while models and windows share them.
  if (!isConstantWithin(header, actual, groupsOf(header, targetColumns(roles)))) return [...series, ...last];
  const starts = new Set(groupsOf(header, [column]).map(([first]) => header.table.sample[time][first]));
  if (starts.size > 1 && !MODEL.includes(header.plain[column]))
    return [...cutoff, ...window, ...horizon, ...model, ...series];
  return model.length > 0 ? model : [...cutoff, ...series];
}

/**
 * For a column of numbers that is no forecast. `codes` are all such columns that hold recurring whole numbers. It may `stay`
 * an expert, unless the rows need it as a key.
 */
export function numberRemedies(roles: Roles, column: number, codes: readonly number[], stay: Remedy): Remedy[] {
  const { header, time } = roles;
  const { series, cutoff, window, horizon, ignore } = rolesFor(roles, column);
  if (cutoff.length > 0 || !codes.includes(column) || isConstant(header, column)) return [...cutoff, ...ignore, stay];
  const keys = neededKeys(roles, codes);
  if (keys.includes(column)) return keyRemedies(roles, column, false, keys);
  const numbers = wholeNumbersOf(header, column) as number[];
  const counts = numbers[0] <= 1 && movesBy(1, numbers);
  if (!standsInRuns(roles, column)) return [...ignore, ...(counts ? horizon : []), stay];
  return [...(time === undefined ? series : counts ? window : []), ...ignore, stay];
}

/** The fewest of these columns that give each of the first rows keys of its own, if all of them together do. */
function neededKeys(roles: Roles, codes: readonly number[]): readonly number[] {
  const { header, time, timing } = roles;
  const areEnough = (columns: readonly number[]): boolean =>
    groupsOf(header, [...targetColumns(roles), timing?.column, ...columns]).every(({ length }) => length === 1);
  if (time === undefined || !areEnough(codes)) return [];
  return codes.reduceRight((kept, column) => {
    const fewer = kept.filter((other) => other !== column);
    return areEnough(fewer) ? fewer : kept;
  }, codes);
}

/** Whether each value of a column stands in one run of several rows of its series. */
function standsInRuns({ header, series }: Roles, column: number): boolean {
  return groupsOf(header, series).every((rows) => {
    const values = rows.map((row) => header.table.sample[column][row]);
    const distinct = new Set(values).size;
    return distinct < values.length && values.filter((value, i) => value !== values[i - 1]).length === distinct;
  });
}
