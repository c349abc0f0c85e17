// What a run of a daily job takes from the earlier ones, and what it must have in common with them.
import { canonical } from "../../base/encoding.ts";
import { quote, type Remedy, SafehedgeError } from "../../base/errors.ts";
import { COMMON_PARAMETERS, type Options } from "../../engine/options.ts";
import type { Settings } from "../../engine/settings.ts";
import type { Part, Reading, Rows } from "../../layouts/dataset.ts";
import { SHAPE_WORDS } from "../../losses/table.ts";
import type { KeyKinds } from "./state-format.ts";

/** The totals are sums of these, so they cannot change. */
const FIXED = ["loss", "tau", "baseline"] as const;
/** A change of these leaves what was learned as valid as it was. */
const APART_FROM_LEARNER = ["budget", "net", "block", "delay", "patience", "screen"];

const NEW_STATE: Remedy = {
  advice: "To change it, run the whole history into a new state",
  choose: { option: "state" },
};

function mismatch(what: string, cause: string, remedy: Remedy): SafehedgeError {
  return new SafehedgeError("state", { cause: `${what} ${cause}`, remedies: [remedy, NEW_STATE] });
}

/** The given options over the stored ones. A new method leaves the old one's parameters behind. */
export function inherit(stored: Settings, given: Options): Options {
  const { method = stored.method, inner = stored.inner } = given;
  const nameOf = (one: Options["method"]): string | undefined => (typeof one === "object" ? one.name : one);
  const isSame = nameOf(method) === stored.method && nameOf(inner) === stored.inner;
  const kept = Object.entries(stored).filter(([option]) => isSame || Object.hasOwn(COMMON_PARAMETERS, option));
  const aimed = given.loss === undefined || given.loss === stored.loss ? {} : { tau: undefined };
  return { ...Object.fromEntries(kept), ...aimed, method, ...given };
}

export function checkShape(what: string, was: Part & { readonly settings: Settings }, now: Part): void {
  // Events are read from the same columns as points, so there the loss is the cause.
  if (was.shape === now.shape) return;
  if ([was.shape, now.shape].sort().join() === "event,point") {
    throw mismatch(what, `counts ${was.settings.loss} loss`, { advice: "To go on as before", unset: ["loss"] });
  }
  const cause = `holds ${SHAPE_WORDS[was.shape]}, but the input has ${SHAPE_WORDS[now.shape]}`;
  throw mismatch(what, cause, { advice: "Give the same kind" });
}

/** Refuses a change that the account cannot follow. Returns whether the learner's own settings have changed. */
export function checkChanges(what: string, was: Settings, now: Settings): boolean {
  const options = Object.keys({ ...was, ...now }) as (keyof Settings)[];
  const changed = options.filter((option) => canonical(was[option]) !== canonical(now[option]));
  const fixed = FIXED.filter((option) => changed.includes(option));
  if (fixed.length === 0) return changed.some((option) => !APART_FROM_LEARNER.includes(option));
  const shown = (settings: Settings): string =>
    fixed.map((option) => `${option} ${JSON.stringify(settings[option]) ?? "none"}`).join(" and ");
  const cause = `keeps its totals under ${shown(was)}, where this run has ${shown(now)}`;
  throw mismatch(what, cause, { advice: "To go on as before", unset: fixed });
}

/** A forgotten name of the outcomes would turn them into an expert who is always right. */
export function checkOutcome(what: string, outcome: string | undefined, { experts }: Reading): void {
  if (outcome === undefined || !experts.includes(outcome)) return;
  const cause = `took its outcomes from ${quote(outcome)}, which this run reads as an expert`;
  throw mismatch(what, cause, { advice: "To go on as before", set: { actual: outcome } });
}

function keyWords({ series, cutoff, windows, time }: KeyKinds): string {
  const times = time === "none" ? "no times" : `times as ${time}`;
  const moments = cutoff ? "a cutoff" : windows ? "windows" : "no cutoff";
  return `${series ? "a" : "no"} series column, ${moments} and ${times}`;
}

/** The input's kinds of key, which must be those of earlier runs. Outcomes alone, or the future alone, need no cutoff. */
export function agreedKeys(
  what: string,
  before: KeyKinds | undefined,
  reading: Reading,
  all: readonly Rows[],
): KeyKinds {
  const { columns, files } = reading;
  const [first] = all;
  const isTimed = (first ?? columns).time !== undefined;
  const isStated = first?.cutoff !== undefined || first?.origin !== undefined;
  const isFuture =
    !isStated && all.every(({ parts }) => parts.every((part) => !part || part.actual.every(Number.isNaN)));
  const keys: KeyKinds = {
    series: first ? first.series !== undefined : (columns.series?.length ?? 0) > 0,
    cutoff: isFuture ? (before?.cutoff ?? false) : first.cutoff !== undefined,
    windows: isFuture ? before?.windows : first.origin && true,
    time: !isTimed ? "none" : files.some(({ dated }) => dated) ? "dates" : "numbers",
  };
  if (!before || canonical(before) === canonical(keys)) return keys;
  const cause = `was made from input with ${keyWords(before)}, but this has ${keyWords(keys)}`;
  const stated = columns.horizon ?? columns.window;
  if (stated !== undefined && canonical(before) === canonical({ ...keys, windows: undefined }))
    throw mismatch(what, cause, { advice: "To go on as before", set: { exclude: [stated] } });
  throw mismatch(what, cause, { advice: "Give the same key columns" });
}
