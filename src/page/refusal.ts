// A refusal for the page: a remedy is a button, or names the field to fill in.
import { type Problem, quote, type Remedy } from "../base/errors.ts";
import { isReady } from "../base/remedies.ts";
import { surface } from "./dom.ts";

/** A form that can settle problems. */
export interface Fields {
  /** Undefined if the option has no field. */
  labelOf(option: string): string | undefined;
  mark(problems: readonly Problem[]): void;
  apply(remedy: Remedy): void;
}

const MOST_CHOICES = 12;

function button(remedy: Remedy, text: string, fields: Fields): HTMLElement {
  const element = surface.element("button", { type: "button" }, text);
  element.addEventListener("click", () => fields.apply(remedy));
  return element;
}

function remedyView(remedy: Remedy, fields: Fields | undefined): (HTMLElement | string)[] {
  const { advice, set, choose } = remedy;
  if (!isReady(remedy) && !choose) return [`${advice}.`];
  if (!fields) return [];
  if (!choose) return [button(remedy, advice, fields)];
  const label = fields.labelOf(choose.option);
  if (label && !set) return [`${advice}: see the field “${label}”.`];
  if (!choose.among?.length) return [`${advice}: use the command line, since this page has no field for that.`];
  const pick = (name: string): HTMLElement =>
    button({ advice: `${advice}: ${quote(name)}`, set: { ...set, [choose.option]: name } }, name, fields);
  return [`${advice}:`, ...choose.among.slice(0, MOST_CHOICES).map(pick)];
}

export function problemView({ place, option, cause, remedies = [] }: Problem, fields: Fields | undefined): HTMLElement {
  const subject = option === undefined ? "" : `“${fields?.labelOf(option) ?? option}” `;
  const parts = remedies.flatMap((remedy) => remedyView(remedy, fields)).flatMap((part) => [" ", part]);
  return surface.element("p", {}, `${place ? `${place}: ` : ""}${subject}${cause}.`, ...parts);
}
