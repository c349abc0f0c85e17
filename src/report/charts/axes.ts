import type { PlotOptions, ScaleOptions } from "@observablehq/plot";
import { figure } from "../../base/text.ts";
import type { Terms } from "../report.ts";

type Clock = Pick<Terms, "time" | "dated">;

const MAGNITUDES = [
  [1e9, "bn"],
  [1e6, "M"],
  [1e4, "k"],
] as const;

/** Such as `0.25`, `1,500`, `20k` or `1.5M`. */
export function tickText(value: number): string {
  const size = Math.abs(value);
  const magnitude = size < 1e12 ? MAGNITUDES.find(([from]) => size >= from) : undefined;
  if (!magnitude) return figure(value, size < 1e-4 || size >= 1e12 ? 3 : 8);
  return figure(value / (magnitude[1] === "k" ? 1e3 : magnitude[0]), 10) + magnitude[1];
}

export function timeText({ time, dated }: Clock, value: number): string {
  if (!dated) return time === null ? `round ${figure(value)}` : `${time} ${value}`;
  return new Date(value)
    .toISOString()
    .replace(/T00:00:00.000Z$|(:00)?\.000Z$|Z$/, "")
    .replace("T", " ");
}

export function extent(values: readonly number[]): [number, number] {
  const finite = values.filter(Number.isFinite);
  return [finite.reduce((a, b) => Math.min(a, b), Infinity), finite.reduce((a, b) => Math.max(a, b), -Infinity)];
}

/** The ticks of a short span may name no year, so its axis does. */
function yearsOf(times: readonly number[]): string | null {
  const [first, last] = extent(times).map((time) => new Date(time).getUTCFullYear());
  return first === last ? String(first) : null;
}

/** Dates, or plain numbers. A year such as 2013 in a time column gets no thousands mark. */
export function timeAxis({ time, dated }: Clock, width: number, times: readonly number[]): ScaleOptions {
  if (dated) return { type: "utc", ticks: Math.max(3, width / 90), label: yearsOf(times), labelArrow: "none" };
  const whole = (value: number): string => (Number.isInteger(value) ? figure(value) : "");
  const room = Math.max(100, 14 * String(Math.round(extent(times)[1])).length);
  return {
    type: "linear",
    ticks: Math.max(2, width / room),
    label: time ?? "round",
    tickFormat: time === null ? whole : "~f",
  };
}

export function outcomeUnits({ outcome }: Terms): string {
  return `In the units of “${outcome}”`;
}

export function valueAxis(label: string | null): ScaleOptions {
  return { type: "linear", label, labelArrow: "none", grid: true, ticks: 5, tickSize: 0, tickFormat: tickText };
}

export function percentAxis(label: string | null): ScaleOptions {
  return { ...valueAxis(label), tickFormat: (share: number) => `${tickText(100 * share)}%` };
}

/** The same side margins everywhere, so that the time axes of a report line up. */
export function frame(width: number, height: number): PlotOptions {
  const margins = { marginLeft: 52, marginRight: 20, marginTop: 28, marginBottom: 40 };
  return { ...margins, height: width < 520 ? Math.round(0.85 * height) : height };
}

/** Text that stays legible over lines. */
export const HALO = { stroke: "var(--paper)", strokeWidth: 4 } as const;
