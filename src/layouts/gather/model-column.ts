import { detached } from "../../base/text.ts";
import { textOf, tidyName } from "../../formats/cells.ts";
import type { Batch } from "../../formats/table.ts";
import type { LayoutOptions } from "../dataset.ts";
import type { Roles } from "../detect/roles.ts";
import { JointKey } from "../keys/joint-key.ts";
import { nameTest } from "../named-columns.ts";
import { OUTCOME, plainName } from "../names.ts";

/** What a row of a long table is, where it is not an expert's forecast. */
export const OUTCOME_ROW = -1;
const UNWANTED_ROW = -2;

export function refuseNameless({ header, model }: Roles, batch: Batch, row: number): never {
  return header.refuse(
    "it names no model",
    [{ advice: `Fill in column ${header.show(model as number)}` }],
    model,
    batch.place(row),
  );
}

/** Reads the model that each line of a long table names, and tells whose forecasts are wanted. */
export class ModelColumn {
  readonly unwanted = new Set<string>();
  private readonly firstNumbers = new Map<string, string>();
  private readonly isWanted: (expert: string) => boolean;
  /** The models' names that mark a row as an outcome. */
  private readonly outcomeMarks: readonly string[];

  constructor(
    tables: readonly Roles[],
    { actual, experts, exclude }: LayoutOptions,
    private readonly numberOf: (expert: string) => number,
  ) {
    const isExact = (name: string): boolean => tables.some(({ header }) => header.has(name));
    const [isListed, isExcluded] = [nameTest(experts, isExact), nameTest(exclude, isExact)];
    this.isWanted = (expert) => !isExcluded(expert) && (!experts || isListed(expert));
    this.outcomeMarks =
      actual !== undefined ? [plainName(actual)] : tables.some(showsOutcomes) ? OUTCOME : [...OUTCOME, "y"];
  }

  /** Whether the options want this expert. One who is not wanted is remembered. */
  admits(expert: string): boolean {
    if (!this.isWanted(expert)) this.unwanted.add(expert);
    return !this.unwanted.has(expert);
  }

  /** For a long table, what gives each line's expert by number. Lines that are no forecasts get a negative one. */
  readerOf(roles: Roles): ((batch: Batch) => Int32Array) | undefined {
    const { model, modelNumber, marker, actual } = roles;
    if (model === undefined) return undefined;
    const joint = new JointKey([model, modelNumber, marker].filter((column) => column !== undefined));
    const known: number[] = [];
    const meaning = (batch: Batch, line: number): number => {
      const [name = "", number, mark] = [model, modelNumber, marker].map((column) =>
        column === undefined ? undefined : detached(tidyName(textOf(batch.cells(column)[line]))),
      );
      if (mark === "actual" || (name === "" && actual !== undefined)) return OUTCOME_ROW;
      if (name === "") refuseNameless(roles, batch, line);
      return this.meet(number === undefined ? name : this.numbered(name, number), actual === undefined);
    };
    return (batch) => {
      const models = joint.read(batch);
      for (let line = 0; line < batch.length; line++) {
        known[models[line]] ??= meaning(batch, line);
        models[line] = known[models[line]];
      }
      return models;
    };
  }

  /** modeltime may give two models one description. The later one then gets its number too. */
  private numbered(name: string, number: string): string {
    if (!this.firstNumbers.has(name)) this.firstNumbers.set(name, number);
    return this.firstNumbers.get(name) === number ? name : `${name} ${number}`;
  }

  private meet(name: string, mayBeOutcome: boolean): number {
    const isOutcome = mayBeOutcome && this.outcomeMarks.includes(plainName(name));
    return isOutcome ? OUTCOME_ROW : this.admits(name) ? this.numberOf(name) : UNWANTED_ROW;
  }
}

/** Whether a table has outcomes under a sure name, so that a model called `y` is only a model. */
function showsOutcomes({ header, model, actual }: Roles): boolean {
  const names = model === undefined ? [] : [...new Set(header.table.sample[model])].map(plainName);
  return [...names, header.plain[actual ?? -1]].some((name) => OUTCOME.includes(name));
}
