import { SafehedgeError } from "../../base/errors.ts";
import { isMissing } from "../../formats/cells.ts";
import type { Batch } from "../../formats/table.ts";
import { Names } from "../key-reader.ts";
import type { Roles } from "../roles.ts";
import { KeyIndex, Numbering, reaching } from "./key-index.ts";
import { OUTCOME_ROW } from "./owners.ts";
import type { Rounds } from "./rounds.ts";

/** The outcomes of all tables: those of the rounds, and those that have yet to be joined to one. */
export class Outcomes {
  /** Each round's outcome. Categories are numbered by `categories`. */
  byRound = new Float64Array(0);
  /** Outcomes that stood apart, in rows or files of their own. */
  readonly apart = { index: new KeyIndex(), actual: new Float64Array(0) };
  readonly categories: Numbering<string> | undefined;
  private readonly names = new Names();

  constructor(
    private readonly rounds: Rounds,
    areCategories: boolean,
  ) {
    this.categories = areCategories ? new Numbering() : undefined;
  }

  /** Each row's outcome, or NaN. */
  read({ actual, forecasts }: Roles, batch: Batch, owners: Int32Array | undefined): Float64Array {
    const { categories } = this;
    if (actual !== undefined && categories) {
      const names = this.names.of(batch.text(actual));
      return Float64Array.from(names, (name) => (isMissing(name) ? Number.NaN : categories.of(name)));
    }
    const outcomes = new Float64Array(batch.length).fill(Number.NaN);
    if (actual !== undefined) batch.numbers(actual, outcomes, 0, 1);
    else if (owners?.includes(OUTCOME_ROW)) {
      batch.numbers(forecasts[0].column, outcomes, 0, 1);
      for (let row = 0; row < batch.length; row++) if (owners[row] !== OUTCOME_ROW) outcomes[row] = Number.NaN;
    }
    return outcomes;
  }

  /** An outcome as its file gave it. */
  spelled(outcome: number): number | string {
    return this.categories?.items[outcome] ?? outcome;
  }

  /** `rounds` has -1 for a row that is no round. */
  keep(rounds: ArrayLike<number>, outcomes: ArrayLike<number>): void {
    const byRound = reaching(this.byRound, this.rounds.length, Number.NaN);
    this.byRound = byRound;
    for (let row = 0; row < rounds.length; row++) {
      const round = rounds[row];
      const outcome = outcomes[row];
      if (round < 0 || Number.isNaN(outcome) || byRound[round] === outcome) continue;
      if (!Number.isNaN(byRound[round]))
        throw this.rounds.conflict(round, "outcomes", [this.spelled(byRound[round]), this.spelled(outcome)]);
      byRound[round] = outcome;
    }
  }

  keepApart(entry: number, outcome: number, batch: Batch, row: number): void {
    this.apart.actual = reaching(this.apart.actual, entry, Number.NaN);
    const before = this.apart.actual[entry];
    if (Number.isNaN(before)) this.apart.actual[entry] = outcome;
    else if (before !== outcome && !Number.isNaN(outcome)) {
      const cause = `the outcome is ${this.spelled(outcome)}, but another file gives ${this.spelled(before)} for that time`;
      throw new SafehedgeError("input", `${batch.place(row)}: ${cause}. Correct one, or leave one file out.`);
    }
  }
}
