import type { OptionValue, Spelling } from "../base/errors.ts";
import { flagOf } from "../engine/settings.ts";

/** A value as its flag takes it. */
function flagValue(value: OptionValue): string {
  if (typeof value !== "object") return String(value);
  return (Array.isArray(value) ? value : Object.entries(value).map((pair) => pair.join("="))).join(",");
}

/** An option as the command line spells it. */
export const asFlag: Spelling = (option, value) => {
  if (value === undefined || value === true) return flagOf(option);
  if (value === false) return `--no-${flagOf(option).slice(2)}`;
  const text = flagValue(value);
  return `${flagOf(option)} ${/^[\w.,=-]+$/.test(text) ? text : JSON.stringify(text)}`;
};
