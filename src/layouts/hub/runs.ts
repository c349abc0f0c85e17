import { copy } from "../../base/vectors.ts";
import type { Forecasts, Issued } from "../../engine/chunk.ts";
import type { OutputColumn } from "../../formats/table.ts";
import type { Part, Rows } from "../dataset.ts";
import { repeated } from "../output.ts";
import type { Entry } from "./entries.ts";
import { NA } from "./ids.ts";
import type { Outcomes } from "./outcomes.ts";

const MOST_ROWS = 1024;

/** What a run needs to be remembered by, once its forecasts are in the rows. */
export type Label = Omit<Entry, "forecasts">;

/** Rows of one round and output type that share their levels or categories. */
export interface HubRows extends Rows {
  readonly round: string;
  readonly part: number;
  readonly labels: readonly Label[];
}

/** What is the same for all of a hub's rows. */
export interface Frame {
  readonly parts: readonly Part[];
  readonly experts: readonly string[];
  readonly keys: readonly string[];
  readonly outcomes: Outcomes;
}

/** A round's entries as rows, in the order that pooled series are replayed in. */
export function* runsOf(round: string, cutoff: number, entries: readonly Entry[], frame: Frame): Generator<HubRows> {
  // A target without a date waits for ever, so any time serves.
  const timeOf = ({ date }: Entry): number => (Number.isNaN(date) ? cutoff : date);
  const sorted = entries.toSorted(
    (a, b) => timeOf(a) - timeOf(b) || (a.series < b.series ? -1 : Number(a.series > b.series)),
  );
  for (const [part, { name }] of frame.parts.entries()) {
    for (const run of alike(sorted.filter(({ type }) => type === name))) {
      const found = run.map((entry) => frame.outcomes.of(entry, cutoff));
      const forecasts = forecastsOf(
        run,
        frame.experts,
        Float64Array.from(found, ({ actual }) => actual),
      );
      const labels = run.map(({ forecasts: _inRows, ...label }) => label);
      yield {
        ...{ round, part, labels, length: run.length },
        series: run.map(({ series }) => series),
        time: Float64Array.from(run, timeOf),
        cutoff: new Float64Array(run.length).fill(cutoff),
        known: Float64Array.from(run, (entry, row) =>
          Number.isNaN(found[row].known) ? timeOf(entry) + 1 : found[row].known,
        ),
        horizon: Int32Array.from(run, ({ ids }) => Math.max(0, Number(ids.get("horizon")) || 0)),
        keys: frame.keys.map((key) => ({ name: key, values: run.map(({ ids }) => ids.get(key) ?? NA) })),
        parts: frame.parts.map((_, index) => (index === part ? forecasts : undefined)),
        place: placeIn(round, labels),
      };
    }
  }
}

function placeIn(round: string, labels: readonly Label[]): Rows["place"] {
  return (row) => `Round ${round}, ${labels[row].type} of ${[...labels[row].ids.values()].join(", ")}`;
}

function* alike(entries: readonly Entry[]): Generator<Entry[]> {
  const forms = entries.map(({ outputIds }) => outputIds.join("\n"));
  for (let from = 0, to = 1; from < entries.length; to++) {
    if (forms[to] === forms[from] && to - from < MOST_ROWS) continue;
    yield entries.slice(from, to);
    from = to;
  }
}

function forecastsOf(run: readonly Entry[], experts: readonly string[], actual: Float64Array): Forecasts {
  const [{ type, outputIds }] = run;
  const width = outputIds.length;
  const forecasts = new Float64Array(run.length * experts.length * width).fill(Number.NaN);
  const columns = new Map(experts.map((model, column) => [model, column]));
  run.forEach((entry, row) => {
    entry.models.forEach((model, i) => {
      copy(
        entry.forecasts,
        i * width,
        forecasts,
        (row * experts.length + (columns.get(model) as number)) * width,
        width,
      );
    });
  });
  const levels = type === "quantile" ? Float64Array.from(outputIds, Number) : undefined;
  return { experts, levels, categories: type === "pmf" ? outputIds : undefined, forecasts, actual };
}

/** The columns of `--out`. The outcome of a pmf is 1 for the category that happened, as in oracle output. */
export function historyColumns({ keys, labels, parts, part }: HubRows, { combined, baseline }: Issued): OutputColumn[] {
  const [{ type, outputIds }] = labels;
  const width = outputIds.length;
  const { actual } = parts[part] as Forecasts;
  const outcomeAt = (at: number): number => {
    const outcome = actual[Math.floor(at / width)];
    return type === "pmf" && !Number.isNaN(outcome) ? Number(outcome === at % width) : outcome;
  };
  return [
    ...keys.map(({ name, values }) => ({ name, values: repeated(values, width) })),
    { name: "output_type", values: new Array(combined.length).fill(type) },
    { name: "output_type_id", values: Array.from(combined, (_, at) => outputIds[at % width]) },
    { name: "actual", values: combined.map((_, at) => outcomeAt(at)) },
    { name: "combined", values: combined },
    { name: "baseline", values: baseline },
  ];
}
