import { canonical } from "../base/encoding.ts";
import type { Alert } from "../engine/alerts.ts";
import { planFor, type Settings } from "../engine/settings.ts";
import type { StateHeader } from "../jobs/daily/state-format.ts";
import { commandOf } from "./command.ts";

/** The stored settings that a first run would not take by itself. The delay always counts, since it answers a question. */
function ownSettings({ parts: [{ shape, defaults, settings }], keys }: StateHeader): Partial<Settings> {
  const series = !keys.series ? "single" : keys.time === "none" ? "untimed" : "timed";
  const usual = { ...planFor(shape, {}, series).settings, ...defaults };
  const isOwn = ([option, value]: [string, unknown]): boolean =>
    option === "delay" ||
    (option === "loss" && shape === "event") ||
    (option === "pool" && settings.method !== usual.method) ||
    canonical(value) !== canonical(usual[option as keyof Settings]);
  return Object.fromEntries(Object.entries(settings).filter(isOwn));
}

/**
 * Adds to the first alert of an old revision the command that builds the state anew.
 * `history` is the input that holds all of it, if one is known, with the options that it was read by.
 */
export function withRebuild(
  alerts: readonly Alert[],
  path: string,
  header: StateHeader,
  history?: { readonly names: readonly string[]; readonly options: object },
): readonly Alert[] {
  const at = alerts.findIndex(({ kind }) => kind === "old-revision");
  if (at < 0) return alerts;
  const options = { ...header.reading, ...history?.options, ...ownSettings(header), state: `${path}.rebuilt` };
  const command = commandOf("combine", history?.names ?? ["HISTORY"], options, {});
  const input = history ? "" : " with the whole corrected history as HISTORY";
  const advice = `To count it, run \`${command}\`${input}, and move the new state into place.`;
  return alerts.with(at, { ...alerts[at], message: `${alerts[at].message} ${advice}` });
}
