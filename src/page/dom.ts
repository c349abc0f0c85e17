import { Surface } from "../report/view/surface.ts";

export const surface = new Surface(document, true);

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function fieldOf<T = HTMLSelectElement>(form: HTMLFormElement, name: string): T {
  return form.elements.namedItem(name) as T;
}

/** Replaces the choices, given as values and their labels. The chosen one stays if it is still there. */
export function setChoices(select: HTMLSelectElement, choices: readonly (readonly [string, string])[]): void {
  const chosen = select.value;
  select.replaceChildren(...choices.map(([value, label]) => new Option(label, value, false, value === chosen)));
}

export function download(name: string, content: Blob): void {
  const address = URL.createObjectURL(content);
  surface.element("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}
