import * as Plot from "@observablehq/plot";

export type Child = Node | string | undefined | false;

/** The width of a chart that cannot ask its page: in a file before its script runs, or without scripts. */
export const STATIC_WIDTH = 880;

/**
 * Where a report is drawn: a live page, or a document that will be saved as text.
 * Text only ever enters as text nodes, so no name can become markup.
 */
export class Surface {
  constructor(
    readonly document: Document,
    /** Whether controls, tooltips and resizing will work. */
    readonly live: boolean,
  ) {}

  element<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    attributes: Readonly<Record<string, string>> = {},
    ...children: readonly Child[]
  ): HTMLElementTagNameMap[Tag] {
    const element = this.document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children.filter((child) => child !== undefined && child !== false));
    return element;
  }

  /** A chart that fills its place. On a live page it is drawn again when that changes, so its text keeps its size. */
  chart(description: string, options: (width: number) => Plot.PlotOptions): HTMLElement {
    const holder = this.element("div", { class: "chart" });
    let drawn = 0;
    const draw = (width: number): void => {
      if (width === 0 || width === drawn) return;
      drawn = width;
      holder.replaceChildren(this.plot(description, { width, ...options(width) }));
    };
    if (!this.live) draw(STATIC_WIDTH);
    else {
      // The first drawing waits only until the chart has been placed.
      queueMicrotask(() => draw(holder.clientWidth));
      new ResizeObserver(() => requestAnimationFrame(() => draw(holder.clientWidth))).observe(holder);
    }
    return holder;
  }

  plot(description: string, options: Plot.PlotOptions): Element {
    const svg = Plot.plot({ document: this.document, className: "plot", ariaLabel: description, ...options });
    svg.setAttribute("role", "img");
    if (!this.live) {
      // A tenth of a pixel is enough, and saves a fifth of a saved chart.
      for (const path of svg.querySelectorAll("path")) {
        path.setAttribute("d", path.getAttribute("d")?.replace(/(\.\d)\d+/g, "$1") ?? "");
      }
    }
    return svg;
  }

  /** A tooltip that follows the pointer along the x axis, where one can be shown. */
  tooltip<T>(data: readonly T[], options: Plot.TipOptions): Plot.Markish {
    return this.live ? Plot.tip(data, Plot.pointerX({ lineWidth: 30, ...options })) : null;
  }
}
