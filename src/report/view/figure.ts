import type { Child, Surface } from "./surface.ts";

/** An entry of a legend. Its colour is a name from the style sheet. */
export interface Key {
  readonly label: string;
  readonly colour: string;
  readonly mark: "line" | "dashes" | "dots" | "area" | "half" | "light" | "hatch" | "half hatch" | "ring";
}

export interface Caption {
  readonly title: string;
  /** How to read it. */
  readonly about?: string;
  readonly keys?: readonly (Key | false)[];
}

export function colour(name: string): string {
  return `var(--${name})`;
}

function legend(surface: Surface, keys: readonly (Key | false)[]): HTMLElement {
  const items = keys
    .filter((key) => key !== false)
    .map((key) => {
      const swatch = surface.element("span", { class: `swatch ${key.mark}`, style: `color: ${colour(key.colour)}` });
      return surface.element("li", {}, swatch, key.label);
    });
  return surface.element("ul", { class: "legend" }, ...items);
}

/** A titled chart or table, which is kept on one page in print. */
export function titled(surface: Surface, { title, about, keys }: Caption, ...content: readonly Child[]): HTMLElement {
  const caption = surface.element(
    "figcaption",
    {},
    surface.element("h3", {}, title),
    about !== undefined && surface.element("p", {}, about),
  );
  return surface.element("figure", {}, caption, keys && legend(surface, keys), ...content);
}
