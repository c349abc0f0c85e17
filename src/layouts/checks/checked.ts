import { type Problem, quote, SafehedgeError } from "../../base/errors.ts";
import type { Forecasts } from "../../engine/chunk.ts";
import type { Dataset, LayoutOptions } from "../dataset.ts";
import { numberRemedies } from "../detect/key-remedies.ts";
import { recurs, wholeNumbersOf } from "../detect/patterns.ts";
import type { Roles } from "../detect/roles.ts";
import { DerivedColumns } from "./derived.ts";
import { FinalZeros, withoutFinalZeros } from "./final-zeros.ts";
import { RowSampler, type Sample } from "./row-sample.ts";
import { Scales } from "./scale.ts";

/**
 * A dataset that asks about its numbers once they have all been read. The outcomes are evidence here, and choosing experts
 * by them would look ahead. So a doubt always ends in a question, never in a choice.
 */
export function withChecks(dataset: Dataset, tables: readonly Roles[], options: LayoutOptions): Dataset {
  const { experts, finalZeros, partial = false } = options;
  const read = finalZeros === "unknown" ? () => withoutFinalZeros(dataset.rows) : dataset.rows;
  const points = dataset.parts.findIndex(({ shape }) => shape === "point" || shape === "event");
  let passed = false;
  return {
    ...dataset,
    async *rows() {
      const sampler = passed || experts || points < 0 ? undefined : new RowSampler();
      const zeros = passed || finalZeros ? undefined : new FinalZeros();
      for await (const rows of read()) {
        sampler?.add(rows.series, rows.parts[points] as Forecasts);
        zeros?.watch(rows);
        yield rows;
      }
      const { columns, files, experts: all } = dataset.describe();
      await zeros?.check(read, files.length > 1 ? undefined : files[0].name, columns.actual, partial);
      const problems = sampler ? falseExperts(sampler.finish(), all, tables, options) : [];
      if (problems.length > 0) throw new SafehedgeError("input", problems);
      passed = true;
    },
  };
}

function falseExperts(
  sample: Sample,
  all: readonly string[],
  tables: readonly Roles[],
  options: LayoutOptions,
): Problem[] {
  const derived = new DerivedColumns(sample);
  const sources = sample.experts.map((_, index) => derived.explain(index));
  // Where all are formulas of the outcome, someone made the table up to try things out.
  if (sources.every(Boolean)) return [];
  const scales = new Scales(sample);
  let known: ReadonlySet<string> | undefined;
  const doubts = sample.experts.flatMap((expert, index) => {
    const { name } = expert;
    const source = sources[index];
    const cause = source ? `is ${source}, so it would give the outcome away` : scales.explain(expert);
    if (cause === undefined) return [];
    known ??= new Set(options.knownExperts?.());
    if (known.has(name)) return [];
    const roles = tables.find(({ forecasts }) => forecasts.some((forecast) => forecast.expert === name));
    // A row that names its model is meant as a forecast, however wild.
    if (!roles && !source) return [];
    const column = roles?.forecasts.find(({ column }) => roles.header.names[column] === name)?.column;
    const isCode =
      roles &&
      column !== undefined &&
      !source &&
      recurs(roles.header, column) &&
      !!wholeNumbersOf(roles.header, column);
    return [{ name, cause, source, roles: roles ?? tables[0], column, isCode }];
  });
  return doubts.map(({ name, cause, source, roles, column }) => {
    const codes = doubts.flatMap((doubt) => (doubt.isCode && doubt.roles === roles ? [doubt.column as number] : []));
    const keep = { advice: "If it is a forecast after all", set: { experts: all } };
    const remedies =
      source || column === undefined
        ? [{ advice: "To leave it out", set: { exclude: [name] } }, keep]
        : numberRemedies(roles, column, codes, keep);
    return {
      place: roles.header.table.name,
      column: column === undefined ? undefined : name,
      cause: `${column === undefined ? "model" : "column"} ${quote(name)} ${cause}`,
      remedies,
    };
  });
}
