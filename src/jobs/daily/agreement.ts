import { canonical } from "../../base/encoding.ts";
import { quote, SafehedgeError } from "../../base/errors.ts";
import { flagOf, type Settings } from "../../engine/settings.ts";
import type { Part, Reading } from "../../layouts/dataset.ts";
import { SHAPE_WORDS } from "../../losses/table.ts";
import type { Piece } from "../pieces.ts";
import type { KeyKinds } from "./state-format.ts";

// What every run of a daily job must have in common with the first. `what` names the state in messages.

function mismatch(what: string, cause: string, remedy: string): SafehedgeError {
  return new SafehedgeError("state", `${what} ${cause}. ${remedy}, or start a new state under another name.`);
}

function flagText(option: string, value: unknown): string {
  if (value === undefined) return `no ${flagOf(option)}`;
  if (typeof value === "boolean") return value ? flagOf(option) : `--no-${flagOf(option).slice(2)}`;
  const mixture = typeof value === "object" && !Array.isArray(value);
  return `${flagOf(option)} ${mixture ? Object.entries(value as object).map((pair) => pair.join("=")) : value}`;
}

type SetUp = Pick<Part, "shape"> & { readonly settings: Settings };

export function checkSettings(what: string, was: SetUp, now: SetUp): void {
  // Events are read from the same columns as points, so there the loss is the cause.
  const dueToLoss = was.settings.loss !== now.settings.loss && [was.shape, now.shape].includes("event");
  if (was.shape !== now.shape && !dueToLoss) {
    const cause = `holds ${SHAPE_WORDS[was.shape]}, but the input has ${SHAPE_WORDS[now.shape]}`;
    throw mismatch(what, cause, "Give the same kind");
  }
  const options = Object.keys({ ...was.settings, ...now.settings }) as (keyof Settings)[];
  const differing = options.filter((option) => canonical(was.settings[option]) !== canonical(now.settings[option]));
  if (differing.length === 0) return;
  const flags = ({ settings }: SetUp): string =>
    differing.map((option) => flagText(option, settings[option])).join(", ");
  const cause = `was made with other settings: ${flags(was)}, where this run has ${flags(now)}`;
  throw mismatch(what, cause, "Give the same flags");
}

/** A forgotten --actual would turn the outcomes into an expert who is always right. */
export function checkOutcome(what: string, outcome: string | undefined, { experts }: Reading): void {
  if (outcome === undefined || !experts.includes(outcome)) return;
  const cause = `took its outcomes from ${quote(outcome)}, which this run reads as an expert`;
  throw mismatch(what, cause, `Give --actual ${quote(outcome)}`);
}

function keyWords({ series, cutoff, time }: KeyKinds): string {
  const times = time === "none" ? "no times" : `times as ${time}`;
  return `${series ? "a" : "no"} series column, ${cutoff ? "a" : "no"} cutoff and ${times}`;
}

/** The input's kinds of key, which must be those of earlier runs. Outcomes alone need no cutoff. */
export function agreedKeys(what: string, before: KeyKinds | undefined, reading: Reading, first?: Piece): KeyKinds {
  const { columns, files } = reading;
  const timed = (first ?? columns).time !== undefined;
  const keys: KeyKinds = {
    series: first ? first.series !== undefined : (columns.series?.length ?? 0) > 0,
    cutoff: first ? first.cutoff !== undefined : (before?.cutoff ?? false),
    time: !timed ? "none" : files.some(({ dated }) => dated) ? "dates" : "numbers",
  };
  if (!before || canonical(before) === canonical(keys)) return keys;
  const cause = `was made from input with ${keyWords(before)}, but this has ${keyWords(keys)}`;
  throw mismatch(what, cause, "Give the same key columns");
}
