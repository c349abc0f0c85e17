import type { Options } from "../../engine/options.ts";
import type { LayoutOptions, Reading } from "../../layouts/dataset.ts";
import { LOSS_NAMES } from "../../losses/table.ts";
import { methods } from "../../methods/table.ts";
import { byId, fieldOf, setChoices, surface } from "../dom.ts";
import type { Request } from "./request.ts";
import type { Inspection } from "./tasks.ts";

const ROLES = ["actual", "time", "series", "cutoff"] as const;

function same(name: string): [string, string] {
  return [name, name];
}

/** Several columns may tell series apart together, so a choice can be extended by one more. Values are JSON lists. */
function seriesChoices(columns: readonly string[], value: string): [string, string][] {
  const chosen: string[] = JSON.parse(value || "[]");
  const extended = columns.filter((name) => !chosen.includes(name)).map((name) => [...chosen, name]);
  const lists = [...columns.map((name) => [name]), chosen, ...extended].filter((names) => names.length > 0);
  return [...new Map(lists.map((names) => [JSON.stringify(names), names.join(" and ")]))];
}

/** The form's fields, each named as its flag. An empty field leaves the default, as a missing flag does. */
export class SetupForm {
  readonly element = byId<HTMLFormElement>("setup");
  readonly experts = byId("experts");
  /** The experts that the readers chose by themselves. */
  private recognised = new Set<string>();

  constructor() {
    const others = methods.filter(({ name }) => name !== "auto");
    setChoices(this.select("method"), [
      ["", "auto (default)"],
      ...others.map(({ name, summary }) => [name, `${name}: ${summary}`] as const),
    ]);
    setChoices(this.select("loss"), [["", "default"], ...LOSS_NAMES.map(same)]);
  }

  reset(): void {
    this.element.reset();
    this.forgetExperts();
    for (const role of ROLES) setChoices(this.select(role), [["", "recognise"]]);
    this.offerBaselines([]);
  }

  /** Other columns may mean other experts, so the readers choose again. */
  forgetExperts(): void {
    this.recognised = new Set();
    this.experts.replaceChildren();
  }

  request(files: readonly File[]): Request {
    const texts = this.values(
      ["actual", "time", "cutoff", "decimal", "dates", "encoding", "separator", "sheet"],
      String,
    );
    const loss = this.values(["loss"], String);
    const layout = { ...texts, ...this.values(["series"], JSON.parse), ...this.chosenExperts(), ...loss };
    const options = {
      ...this.values(["method", "baseline"], String),
      ...this.values(["budget", "block", "delay", "rounds"], Number),
      ...this.values(["pool", "net"], (text) => text === "on"),
      ...loss,
    };
    return { files, layout: layout as LayoutOptions, options: options as Options };
  }

  /** Offers the files' columns, and says what was recognised. */
  show({ columns, reading }: Inspection): void {
    for (const role of ROLES) {
      const select = this.select(role);
      const found = reading && select.value === "" ? [reading.columns[role] ?? []].flat() : undefined;
      const names = found?.map((name) => name || "the unnamed column").join(", ");
      setChoices(select, [
        ["", names ? `${names} (recognised)` : found ? "none" : "recognise"],
        ...(role === "series" ? seriesChoices(columns, select.value) : columns.map(same)),
      ]);
    }
    if (this.experts.children.length === 0) this.offerExperts(columns, reading);
    if (reading) this.offerBaselines(reading.experts);
  }

  private offerExperts(columns: readonly string[], reading: Reading | undefined): void {
    this.recognised = new Set(reading?.experts);
    const taken = Object.values(reading?.columns ?? this.request([]).layout).flat();
    // Where rows name the models, a column cannot be one.
    const spare = reading?.columns.model === undefined ? columns.filter((name) => !taken.includes(name)) : [];
    for (const name of new Set([...this.recognised, ...spare])) {
      const box = surface.element("input", { type: "checkbox", value: name });
      box.checked = this.recognised.has(name);
      this.experts.append(surface.element("label", {}, box, name));
    }
  }

  private offerBaselines(experts: readonly string[]): void {
    setChoices(this.select("baseline"), [["", "the average"], ["median", "the median"], ...experts.map(same)]);
  }

  /** Unticking only excludes, so that an expert who first speaks late in a long file is still used. */
  private chosenExperts(): Pick<LayoutOptions, "experts" | "exclude"> {
    const ticked = new Set([...this.experts.querySelectorAll<HTMLInputElement>(":checked")].map(({ value }) => value));
    if ([...ticked].some((name) => !this.recognised.has(name))) return { experts: [...ticked] };
    const exclude = [...this.recognised].filter((name) => !ticked.has(name));
    return exclude.length > 0 ? { exclude } : {};
  }

  private values<T>(names: readonly string[], parse: (text: string) => T): Record<string, T> {
    const filled = names.map((name) => [name, this.select(name).value]).filter(([, text]) => text !== "");
    return Object.fromEntries(filled.map(([name, text]) => [name, parse(text)]));
  }

  private select(name: string): HTMLSelectElement {
    return fieldOf(this.element, name);
  }
}
