import { figure } from "../../base/text.ts";
import { relative } from "../../jobs/words.ts";
import type { Overview, SeriesRow, Terms } from "../report.ts";
import { titled } from "./figure.ts";
import type { Child, Surface } from "./surface.ts";
import { headCell, table, tableRow } from "./tables.ts";

const PAGE_ROWS = 15;
const STATIC_ROWS = 100;

/** In the order of a series' row. The first click on a column puts the worst first, or sorts text from A. */
const COLUMNS = [
  { name: "Series", direction: 1 },
  { name: "Rounds", direction: 1 },
  { name: "Relative loss", direction: -1 },
  { name: "Lead", direction: 1 },
  { name: "Worst trail", direction: -1 },
  { name: "Most trusted now", direction: 1 },
];
const RELATIVE_LOSS = 2;

/** A missing number comes last either way. */
function sorted(rows: readonly SeriesRow[], column: number, direction: number): SeriesRow[] {
  const { compare } = new Intl.Collator("en", { numeric: true });
  return rows.toSorted(({ [column]: a }, { [column]: b }) => {
    if (typeof a === "string") return direction * compare(a, String(b));
    return Number(Number.isNaN(a)) - Number(Number.isNaN(b)) || direction * (a - Number(b)) || 0;
  });
}

export interface SeriesLinks {
  /** The series that have charts. */
  readonly charted: ReadonlySet<string>;
  open(name: string): void;
}

/** The table of all series, worst first. On a live page it sorts, searches and opens a series' charts. */
export function overviewFigure(surface: Surface, overview: Overview, terms: Terms, links: SeriesLinks): HTMLElement {
  const view = {
    rows: overview.rows,
    column: RELATIVE_LOSS,
    direction: -1,
    most: surface.live ? PAGE_ROWS : STATIC_ROWS,
  };
  const body = surface.element("tbody");
  const count = surface.element("span", { role: "status" });
  const more = surface.element("button", { type: "button" }, "Show more");
  const search = surface.element("input", { type: "search" });

  const nameOf = (name: string): Child => {
    if (!surface.live || !links.charted.has(name)) return name;
    const link = surface.element("button", { type: "button", class: "link" }, name || "(unnamed)");
    link.addEventListener("click", () => links.open(name));
    return link;
  };
  const rowOf = ([name, rounds, ratio, lead, trail, favourite]: SeriesRow): HTMLElement => {
    const numbers = [figure(rounds), relative(Number.isNaN(ratio) ? null : ratio), lead.toFixed(2), trail.toFixed(2)];
    return tableRow(surface, [nameOf(name), ...numbers, favourite || "-"]);
  };
  const head = COLUMNS.map(({ name, direction }, column) => {
    if (!surface.live) return headCell(surface, name);
    const sort = surface.element("button", { type: "button", class: "sort" }, name);
    sort.addEventListener("click", () => {
      view.direction = view.column === column ? -view.direction : direction;
      view.column = column;
      view.rows = sorted(overview.rows, column, view.direction);
      refresh();
    });
    return headCell(surface, sort);
  });

  function refresh(): void {
    const wanted = (search.value ?? "").trim().toLowerCase();
    const found = view.rows.filter(([name]) => name.toLowerCase().includes(wanted));
    body.replaceChildren(...found.slice(0, view.most).map(rowOf));
    count.textContent = `${figure(body.children.length)} of ${figure(wanted ? found.length : overview.count)} series are shown. `;
    more.hidden = found.length <= view.most;
    for (const cell of head) cell.removeAttribute("aria-sort");
    head[view.column].setAttribute("aria-sort", view.direction > 0 ? "ascending" : "descending");
  }
  search.addEventListener("input", refresh);
  more.addEventListener("click", () => {
    view.most *= 4;
    refresh();
  });
  refresh();

  const title = "Every series, the worst first";
  const about = [
    `Relative loss is a multiple of the loss of ${terms.baseline}, so below 1 is better. The lead and the worst trail are in bad rounds.`,
    overview.rows.length < overview.count ? `Only the worst ${figure(overview.rows.length)} are listed.` : "",
    links.charted.size < overview.count
      ? `To keep this report small, ${figure(links.charted.size)} of the worst and the best have charts.`
      : "",
    surface.live ? "Choose an underlined name to see its charts." : "",
  ].join(" ");
  const listed = titled(
    surface,
    { title, about },
    surface.live &&
      overview.count > PAGE_ROWS &&
      surface.element("label", { class: "control" }, "Find a series ", search),
    table(surface, title, head, body),
    surface.element("p", { class: "note" }, count, surface.live && more),
  );
  listed.classList.add("overview");
  return listed;
}
