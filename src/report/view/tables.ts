import { figure } from "../../base/text.ts";
import type { Listing, Ranked, Ranking } from "../report.ts";
import { titled } from "./figure.ts";
import type { Child, Surface } from "./surface.ts";

/** A longer ranking starts folded. */
const FOLDED_ROWS = 25;
/** A bar is full at this many times the typical one, so that one wild expert does not flatten the rest. */
const LONGEST_BAR = 4;

const KINDS: Record<Ranked["kind"], string> = {
  ours: "",
  baseline: "baseline",
  expert: "",
  method: "",
  hindsight: "hindsight",
};

/** The first cell names the row. */
export function tableRow(surface: Surface, [name, ...cells]: readonly Child[], kind = ""): HTMLElement {
  return surface.element(
    "tr",
    kind ? { class: kind } : {},
    surface.element("th", { scope: "row" }, name),
    ...cells.map((cell) => surface.element("td", {}, cell)),
  );
}

export function headCell(surface: Surface, content: Child): HTMLElement {
  return surface.element("th", { scope: "col" }, content);
}

/** On a narrow screen it scrolls sideways, by keyboard too. */
export function table(surface: Surface, name: string, head: readonly HTMLElement[], body: HTMLElement): HTMLElement {
  const heading = surface.element("thead", {}, surface.element("tr", {}, ...head));
  const region = { class: "scroller", role: "region", tabindex: "0", "aria-label": name };
  return surface.element("div", region, surface.element("table", {}, heading, body));
}

export function listingFigure(surface: Surface, { title, head, rows, note }: Listing): HTMLElement {
  const body = surface.element("tbody", {}, ...rows.map((row) => tableRow(surface, row)));
  const cells = head.map((text) => headCell(surface, text));
  return titled(
    surface,
    { title },
    table(surface, title, cells, body),
    note && surface.element("p", { class: "note" }, note),
  );
}

function bar(surface: Surface, edge: number | null, full: number): Child {
  if (edge === null) return "";
  const share = full > 0 ? Math.min(1, Math.abs(edge) / full) : 0;
  const kind = `${edge < 0 ? "worse" : "better"}${Math.abs(edge) > full ? " beyond" : ""}`;
  const fill = surface.element("span", { class: kind, style: `width: ${(50 * share).toFixed(1)}%` });
  return surface.element("span", { class: "bar", "aria-hidden": "true" }, fill);
}

/** The edge that fills a bar, among these rows, which are best first. */
function fullEdge(rows: readonly Ranked[]): number {
  const sizes = rows.map(({ edge }) => Math.abs(edge ?? 0)).sort((a, b) => a - b);
  const typical = sizes[Math.floor(0.75 * sizes.length)];
  return Math.max(rows[0].edge ?? 0, Math.min(sizes[sizes.length - 1], LONGEST_BAR * typical));
}

export function rankingFigure(surface: Surface, { title, about, head, rows, remarks = [] }: Ranking): HTMLElement {
  const body = surface.element("tbody");
  let place = 0;
  const places = rows.map(({ kind }) => (kind === "hindsight" ? "" : figure(++place)));
  const rowOf = ({ name, kind, edge, cells }: Ranked, rank: number, full: number): HTMLElement => {
    const label = surface.element(
      "span",
      {},
      surface.element("span", { class: "rank" }, places[rank]),
      name,
      KINDS[kind] !== "" && surface.element("span", { class: "tag" }, KINDS[kind]),
    );
    return tableRow(surface, [label, cells[0], bar(surface, edge, full), ...cells.slice(1)], kind);
  };
  const show = (most: number): void => {
    const ranks = [...rows.keys()].filter((rank) => rank < most || rows[rank].kind !== "expert");
    const full = fullEdge(ranks.map((rank) => rows[rank]));
    body.replaceChildren(...ranks.map((rank) => rowOf(rows[rank], rank, full)));
  };
  const folded = surface.live ? FOLDED_ROWS : 4 * FOLDED_ROWS;
  show(rows.length > folded + 5 ? folded : rows.length);

  let rest: Child;
  if (body.children.length < rows.length) {
    const unfold = surface.element("button", { type: "button" }, "Show all");
    const count = `${figure(body.children.length)} of ${figure(rows.length)} are shown. `;
    const note = surface.element("p", { class: "note" }, count, surface.live && unfold);
    unfold.addEventListener("click", () => {
      show(rows.length);
      note.remove();
      body.closest<HTMLElement>(".scroller")?.focus({ preventScroll: true });
    });
    rest = note;
  }
  const cells = ["Name", head[0], "worse ← → better", ...head.slice(1)].map((text) => headCell(surface, text));
  const ranked = titled(
    surface,
    { title, about },
    table(surface, title, cells, body),
    rest,
    ...remarks.map((text) => surface.element("p", { class: "note" }, text)),
  );
  ranked.classList.add("ranking");
  return ranked;
}
