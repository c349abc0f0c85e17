import type { Report } from "./report.ts";

const DIGITS = 5;

/**
 * Enough digits to draw a line, however little it varies around its level. Whole numbers, such as times, are
 * kept, and so is the last number, which charts write out.
 */
function rounded(values: readonly number[]): number[] {
  const finite = values.filter(Number.isFinite);
  const [low, high] = [Math.min(...finite), Math.max(...finite)];
  const flatness = high > low ? Math.max(-low, high) / (high - low) : 1;
  const digits = Math.min(17, DIGITS + Math.max(0, Math.floor(Math.log10(flatness))));
  return values.map((value, i) =>
    Number.isSafeInteger(value) || i === values.length - 1 ? value : Number(value.toPrecision(digits)),
  );
}

function isLine(value: unknown): value is number[] {
  return Array.isArray(value) && value.every((item) => typeof item === "number");
}

/** Short JSON that is safe inside a script element, whatever the names in it. */
export function pack(data: unknown): string {
  return JSON.stringify(data, (_key, value) => (isLine(value) ? rounded(value) : value)).replaceAll("<", "\\u003c");
}

/** JSON spells NaN as null, so that is what null means in a list. */
export function unpack(text: string): Report {
  return JSON.parse(text, function (this: unknown, _key, value) {
    return value === null && Array.isArray(this) ? Number.NaN : value;
  });
}

/** The first items that fit in this many packed bytes, and always at least one. */
export function takeWithin<T>(items: Iterable<T>, bytes: number): T[] {
  const encoder = new TextEncoder();
  const taken: T[] = [];
  let left = bytes;
  for (const item of items) {
    left -= encoder.encode(pack(item)).length + 1;
    if (left < 0 && taken.length > 0) break;
    taken.push(item);
  }
  return taken;
}
