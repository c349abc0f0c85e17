/** A column of forecasts: of points, or of one quantile. */
export interface ForecastColumn {
  readonly expert: string;
  readonly column: number;
  readonly level?: number;
  /** Such as `-lo-90`, as the input spells it. */
  readonly suffix?: string;
  /** A median that serves as the point of a model that gives none. */
  readonly standsIn?: boolean;
}

/** Levels that differ only by rounding are one level. */
export function roundLevel(level: number): number {
  return Math.round(level * 1e7) / 1e7;
}

/**
 * The levels to combine, from those that each expert gave. An expert who lacks one of them is left out, so the choice
 * weighs experts against levels. Levels count for more, so that a few medians cannot displace whole distributions.
 */
export function chooseLevels(given: readonly (readonly number[])[]): number[] {
  const sets = given.map((levels) => new Set(levels));
  const candidates = new Map(
    sets.map((set) => [...set].sort((a, b) => a - b)).map((levels) => [levels.join(), levels]),
  );
  const worth = (levels: readonly number[]): number =>
    levels.length ** 2 * sets.filter((set) => levels.every((level) => set.has(level))).length;
  const ranked = [...candidates].map(([key, levels]) => ({ key, levels, worth: worth(levels) }));
  ranked.sort((a, b) => b.worth - a.worth || b.levels.length - a.levels.length || (a.key < b.key ? -1 : 1));
  return ranked[0]?.levels ?? [];
}

/** The interval columns to combine, with the suffix of each level. */
export interface Intervals {
  readonly levels: Float64Array;
  readonly suffixes: readonly string[];
  readonly used: ReadonlySet<ForecastColumn>;
}

export function chooseIntervals(columns: readonly ForecastColumn[]): Intervals | undefined {
  const byExpert = new Map<string, number[]>();
  for (const { expert, level } of columns) {
    if (level !== undefined) byExpert.set(expert, [...(byExpert.get(expert) ?? []), level]);
  }
  if (byExpert.size === 0) return undefined;
  let levels = chooseLevels([...byExpert.values()].map((given) => given.filter((level) => level !== 0.5)));
  const whole = [...byExpert].filter(([, given]) => levels.every((level) => given.includes(level)));
  if (whole.every(([, given]) => given.includes(0.5))) levels = [...levels, 0.5].sort((a, b) => a - b);
  const experts = new Set(whole.map(([expert]) => expert));
  return {
    levels: Float64Array.from(levels),
    suffixes: levels.map((level) => columns.find((column) => column.level === level)?.suffix as string),
    used: new Set(columns.filter(({ expert, level = -1 }) => experts.has(expert) && levels.includes(level))),
  };
}
