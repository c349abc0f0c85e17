import { readingLines } from "../../jobs/words.ts";
import { ASSETS_FILE, reportHtml } from "../../report/html.ts";
import { readingList, reportView } from "../../report/view/report-view.ts";
import { headCell, table, tableRow } from "../../report/view/tables.ts";
import { byId, download, surface } from "../dom.ts";
import { Runner } from "../runner.ts";
import { ANSWERED, SetupForm } from "./form.ts";
import { commandOf, type Request } from "./request.ts";
import type { Combined, Inspection } from "./tasks.ts";

const EXAMPLE = "seattle.csv";
const PREVIEW_COLUMNS = 30;

function previewTable({ header, preview }: Inspection): HTMLElement {
  const head = header.slice(0, PREVIEW_COLUMNS).map((name) => headCell(surface, name));
  const rows = preview.map((cells) => tableRow(surface, cells.slice(0, PREVIEW_COLUMNS)));
  return table(surface, "The first rows", head, surface.element("tbody", {}, ...rows));
}

/** From choosing files to downloading the result. */
class CombineView {
  private readonly form = new SetupForm();
  private readonly runner = new Runner(byId("combine-status"), this.form);
  private files: readonly File[] = [];
  /** The user has asked to combine, and is answering what stands in the way. */
  private wantsResult = false;
  private latest: (Combined & { readonly request: Request }) | undefined;

  listen(): void {
    this.listenForFiles();
    const { element, experts } = this.form;
    element.addEventListener("change", ({ target }) => {
      const field = target as HTMLInputElement;
      byId("stale").hidden = false;
      if (!byId("layout").contains(field) && field.name !== "loss") return;
      if (!experts.contains(field) && field.name !== "loss") this.form.forgetExperts();
      void this.inspect();
    });
    element.addEventListener(ANSWERED, async () => {
      byId("stale").hidden = false;
      if ((await this.inspect()) && this.wantsResult) await this.run();
    });
    element.addEventListener("submit", (event) => {
      event.preventDefault();
      void this.run();
    });
    this.offer("forecasts", "combined.csv", ({ forecasts }) => forecasts);
    this.offer("weights", "weights.csv", ({ request }) => this.runner.run("weighFiles", request));
    this.offer("summary", "summary.json", ({ summary }) => new Blob([`${JSON.stringify(summary, null, 2)}\n`]));
    this.offer("report", "report.html", async ({ report }) => {
      const assets = await (await this.fetchOwn(ASSETS_FILE))?.json();
      return assets && new Blob([reportHtml(report, assets, document)], { type: "text/html" });
    });
  }

  private listenForFiles(): void {
    const picker = byId<HTMLInputElement>("files");
    byId("choose").addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      this.open([...(picker.files ?? [])]);
      // So that the same file can be chosen again after it is mended.
      picker.value = "";
    });
    byId("example").addEventListener("click", async () => {
      const response = await this.fetchOwn(EXAMPLE);
      if (response) this.open([new File([await response.blob()], EXAMPLE)]);
    });
    // A file that misses the box must not replace the page.
    for (const kind of ["dragover", "dragleave", "drop"] as const) {
      document.addEventListener(kind, (event) => {
        event.preventDefault();
        byId("drop").classList.toggle("over", kind === "dragover");
        if (kind === "drop") this.open([...(event.dataTransfer?.files ?? [])]);
      });
    }
  }

  private open(files: readonly File[]): void {
    if (files.length === 0) return;
    if (byId("combine-view").hidden) location.hash = "combine";
    this.files = files;
    this.latest = undefined;
    this.wantsResult = false;
    this.form.reset();
    byId("chosen").textContent = `Chosen: ${files.map(({ name }) => name).join(", ")}`;
    byId("result").hidden = true;
    for (const id of ["preview", "reading", "report"]) byId(id).replaceChildren();
    void this.inspect();
  }

  /** Returns whether the files can be read as the form stands. */
  private async inspect(): Promise<boolean> {
    const inspection = await this.runner.run("inspectFiles", this.form.request(this.files));
    this.form.element.hidden = false;
    if (inspection) {
      const { reading, problems = [] } = inspection;
      this.form.show(inspection);
      byId("preview").replaceChildren(previewTable(inspection));
      const remarks = reading
        ? readingLines(reading).filter(([heading]) => /^(Layout|Left out|Note)$/.test(heading))
        : [];
      byId("reading").replaceChildren(readingList(surface, remarks));
      this.runner.refuse(problems);
    }
    return inspection?.reading !== undefined;
  }

  private async run(): Promise<void> {
    const request = this.form.request(this.files);
    const combined = await this.runner.run("combineFiles", request);
    this.wantsResult = !combined;
    if (!combined) return;
    this.latest = { ...combined, request };
    byId("stale").hidden = commandOf(request) === commandOf(this.form.request(this.files));
    byId("result").hidden = false;
    byId("report").replaceChildren(reportView(surface, combined.report, "h2"));
    byId("result").focus({ preventScroll: true });
    byId("result").scrollIntoView();
  }

  private offer(
    button: string,
    ending: string,
    make: (latest: Combined & { request: Request }) => Blob | Promise<Blob | undefined>,
  ): void {
    byId(`save-${button}`).addEventListener("click", async () => {
      const stem = this.files[0].name.replace(/(\.\w+)?(\.gz)?$/, "");
      const content = this.latest && (await make(this.latest));
      if (content) download(`${stem}-${ending}`, content);
    });
  }

  private async fetchOwn(name: string): Promise<Response | undefined> {
    const response = await fetch(name).catch(() => undefined);
    if (response?.ok) return response;
    this.runner.refuse([{ cause: `Cannot load ${name}. Check that the page's server is still running` }]);
    return undefined;
  }
}

export function startCombineView(): void {
  new CombineView().listen();
}
