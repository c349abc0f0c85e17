/** A copy of a string. One that was cut from a file's text would otherwise keep all of that text alive. */
export function detached(text: string): string {
  return JSON.parse(JSON.stringify(text));
}

/** Such as `1 row` or `12,000 rows`. */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${grouped(count)} ${count === 1 ? one : many}`;
}

/** Thousands marked by commas. `Intl` would do it too, but takes longer to load than a small job takes to run. */
function grouped(value: number): string {
  return String(value).replace(/^-?\d{4,}/, (digits) => digits.replace(/\B(?=(\d{3})+$)/g, ","));
}

/** A number for people to read: whole digits are kept, and smaller numbers get `digits` significant ones. */
export function figure(value: number | null | undefined, digits = 4): string {
  if (value === null || value === undefined || Number.isNaN(value)) return "-";
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e12)) return value.toExponential(digits - 2);
  return grouped(size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
}

export function percent(share: number, decimals = 1): string {
  return `${(100 * share).toFixed(decimals)}%`;
}
