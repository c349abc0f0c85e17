import type { Problem, Remedy } from "../../base/errors.ts";
import { withRemedy } from "../../base/remedies.ts";
import type { LayoutOptions, Reading } from "../../layouts/dataset.ts";
import { LOSS_NAMES } from "../../losses/table.ts";
import { methods } from "../../methods/table.ts";
import { byId, fieldOf, setChoices, surface } from "../dom.ts";
import type { Fields } from "../refusal.ts";
import type { Request } from "./request.ts";
import type { Inspection } from "./tasks.ts";

const ROLES = ["actual", "time", "series", "cutoff"] as const;

/** The form's event for an answer that was given or taken back. */
export const ANSWERED = "answered";

function same(name: string): [string, string] {
  return [name, name];
}

function optionsIn({ set = {}, unset = [], choose }: Remedy): string[] {
  return [...Object.keys(set), ...unset, ...(choose ? [choose.option] : [])];
}

/** Several columns may tell series apart together, so a choice can be extended by one more. Values are JSON lists. */
function seriesChoices(columns: readonly string[], value: string): [string, string][] {
  const chosen: string[] = JSON.parse(value || "[]");
  const extended = columns.filter((name) => !chosen.includes(name)).map((name) => [...chosen, name]);
  const lists = [...columns.map((name) => [name]), chosen, ...extended].filter((names) => names.length > 0);
  return [...new Map(lists.map((names) => [JSON.stringify(names), names.join(" and ")]))];
}

/** The form's fields, each named as its flag. An empty field leaves the default, as a missing flag does. */
export class SetupForm implements Fields {
  readonly element = byId<HTMLFormElement>("setup");
  readonly experts = byId("experts");
  /** The experts that the readers chose by themselves. */
  private recognised = new Set<string>();

  /** The remedies that the user has picked. They apply on top of the fields, and may set options that have none. */
  private answers: readonly Remedy[] = [];

  constructor() {
    this.element.addEventListener("change", ({ target }) => {
      const changed = this.experts.contains(target as Node)
        ? ["experts", "exclude"]
        : [(target as HTMLInputElement).name];
      this.setAnswers(this.answers.filter((answer) => !optionsIn(answer).some((option) => changed.includes(option))));
    });
    const others = methods.filter(({ name }) => name !== "auto");
    setChoices(this.select("method"), [
      ["", "auto (default)"],
      ...others.map(({ name, summary }) => [name, `${name}: ${summary}`] as const),
    ]);
    setChoices(this.select("loss"), [["", "default"], ...LOSS_NAMES.map(same)]);
  }

  reset(): void {
    this.element.reset();
    this.setAnswers([]);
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
    const options = {
      ...this.values(["actual", "time", "cutoff", "decimal", "dates", "encoding", "separator", "sheet"], String),
      ...this.values(["series"], JSON.parse),
      ...this.chosenExperts(),
      ...this.values(["loss", "method", "baseline"], String),
      ...this.values(["budget", "delay", "rounds"], Number),
      ...this.values(["block"], (text) => Number(text) || text),
      ...this.values(["pool", "net"], (text) => text === "on"),
    };
    return { files, options: this.answers.reduce(withRemedy, options) };
  }

  labelOf(option: string): string | undefined {
    return this.placeOf(option)?.querySelector("code")?.previousSibling?.textContent?.trim();
  }

  /** Unfolds and marks the fields that would settle these problems. */
  mark(problems: readonly Problem[]): void {
    for (const marked of this.element.querySelectorAll(".remedy")) marked.classList.remove("remedy");
    for (const option of problems.flatMap(({ option = "", remedies = [] }) => [
      option,
      ...remedies.flatMap(optionsIn),
    ])) {
      const place = this.placeOf(option);
      place?.classList.add("remedy");
      place?.closest("details")?.setAttribute("open", "");
    }
  }

  apply(remedy: Remedy): void {
    this.answer([...this.answers, remedy]);
  }

  private answer(answers: readonly Remedy[]): void {
    // Unless the user has chosen among them, the boxes are ticked anew from how the files are then read.
    if (Object.keys(this.chosenExperts()).length === 0) this.forgetExperts();
    this.setAnswers(answers);
    this.element.dispatchEvent(new Event(ANSWERED));
  }

  private setAnswers(answers: readonly Remedy[]): void {
    this.answers = answers;
    const lines = answers.map((answer) => {
      const undo = surface.element("button", { type: "button" }, "Take back");
      undo.addEventListener("click", () => this.answer(answers.filter((other) => other !== answer)));
      return surface.element("p", {}, `Your answer: ${answer.advice}. `, undo);
    });
    byId("answers").replaceChildren(...lines);
  }

  private placeOf(option: string): Element | null | undefined {
    if (option === "experts" || option === "exclude") return this.experts.closest("fieldset");
    return (this.element.elements.namedItem(option) as Element | null)?.closest("label");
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
    const taken = Object.values(reading?.columns ?? ROLES.map((role) => this.request([]).options[role])).flat();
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
