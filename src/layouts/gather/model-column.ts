import type { Batch } from "../../formats/table.ts";
import type { LayoutOptions } from "../dataset.ts";
import { Names } from "../key-reader.ts";
import { nameTest } from "../named-columns.ts";
import { OUTCOME, plainName } from "../names.ts";
import type { Roles } from "../roles.ts";

/** What a row of a long table is, where it is not an expert's forecast. */
export const OUTCOME_ROW = -1;
const UNWANTED_ROW = -2;

export function refuseNameless({ header, model }: Roles, batch: Batch, row: number): never {
  return header.refuse(`row ${batch.line(row)} names no model. Fill in column ${header.show(model as number)}`);
}

/** Reads the model that each line of a long table names, and tells whose forecasts are wanted. */
export class ModelColumn {
  readonly unwanted = new Set<string>();
  readonly names = new Names();
  private readonly known = new Map<string, number>();
  private readonly firstNumbers = new Map<string, string>();
  private readonly isWanted: (expert: string) => boolean;
  /** The models' names that mark a row as an outcome. */
  private readonly outcomeMarks: readonly string[];

  constructor(
    tables: readonly Roles[],
    { actual, experts, exclude }: LayoutOptions,
    private readonly numberOf: (expert: string) => number,
  ) {
    const [isListed, isExcluded] = [nameTest(experts), nameTest(exclude)];
    this.isWanted = (expert) => !isExcluded(expert) && (!experts || isListed(expert));
    this.outcomeMarks =
      actual !== undefined ? [plainName(actual)] : tables.some(showsOutcomes) ? OUTCOME : [...OUTCOME, "y"];
  }

  /** Whether the options want this expert. One who is not wanted is remembered. */
  admits(expert: string): boolean {
    if (!this.isWanted(expert)) this.unwanted.add(expert);
    return !this.unwanted.has(expert);
  }

  /** In a long table, each row's expert by number. Rows that are no forecasts get a negative one. */
  of(roles: Roles, batch: Batch): Int32Array | undefined {
    const { model, modelNumber, marker, actual } = roles;
    if (model === undefined) return undefined;
    const names = this.names.of(batch.text(model));
    const numbers = modelNumber === undefined ? undefined : batch.text(modelNumber);
    const markers = marker === undefined ? undefined : batch.text(marker);
    const models = new Int32Array(batch.length);
    for (let row = 0; row < batch.length; row++) {
      const name = numbers ? this.numbered(names[row], numbers[row]) : names[row];
      if (markers?.[row] === "actual" || (name === "" && actual !== undefined)) models[row] = OUTCOME_ROW;
      else if (name === "") refuseNameless(roles, batch, row);
      else models[row] = this.known.get(name) ?? this.meet(name, actual === undefined);
    }
    return models;
  }

  /** modeltime may give two models one description. The later one then gets its number too. */
  private numbered(name: string, number: string): string {
    if (!this.firstNumbers.has(name)) this.firstNumbers.set(name, number);
    return this.firstNumbers.get(name) === number ? name : `${name} ${number}`;
  }

  private meet(name: string, mayBeOutcome: boolean): number {
    const isOutcome = mayBeOutcome && this.outcomeMarks.includes(plainName(name));
    const model = isOutcome ? OUTCOME_ROW : this.admits(name) ? this.numberOf(name) : UNWANTED_ROW;
    this.known.set(name, model);
    return model;
  }
}

/** Whether a table has outcomes under a sure name, so that a model called `y` is only a model. */
function showsOutcomes({ header, model, actual }: Roles): boolean {
  const names = model === undefined ? [] : [...new Set(header.table.sample[model])].map(plainName);
  return [...names, header.plain[actual ?? -1]].some((name) => OUTCOME.includes(name));
}
