import { SafehedgeError } from "../base/errors.ts";
import { counted } from "../base/text.ts";
import { type AllocationStanding, Game, type GameOptions, planGame, rangeOf, refuseGain } from "../engine/game.ts";
import { checkCount, weightsOf } from "../engine/roster.ts";
import type { Watcher } from "../engine/schedule/scheduler.ts";
import type { Plan, Settings } from "../engine/settings.ts";
import type { OutputColumn } from "../formats/table.ts";
import type { Reading } from "../layouts/dataset.ts";
import type { GainRows, GainTable } from "../layouts/gain-table.ts";
import { changedMeanwhile } from "./combine.ts";
import { type Destinations, endAll } from "./results.ts";

/** The table is held in memory, at 8 bytes a number, so that it can be sorted and its horizon known. */
const MOST_VALUES = 200_000_000;
/** About how many numbers are played between two reports of progress. */
const BETWEEN_REPORTS = 200_000;

export interface AllocateJob extends Destinations {
  readonly table: GainTable;
  readonly options: GameOptions;
  /** Its watcher sees each round once it is scored. The weights played are in `round.issued`. */
  watch?(plan: Plan): Watcher | undefined;
  /** Called often with the rounds handled so far in this stage, and their share if it is known. The job waits for it. */
  progress?(stage: "reading" | "allocating" | "writing", rounds: number, share?: number): void | Promise<void>;
}

/** Plain JSON. Totals and regrets are in the units of the input. */
export interface AllocationSummary extends Omit<AllocationStanding, "totals"> {
  readonly reading: Reading;
  readonly settings: Settings;
  readonly losses: boolean;
  readonly baselineTotal: number;
  /** In input order, each with its weight in the next round. */
  readonly experts: readonly { readonly name: string; readonly total: number; readonly weight: number }[];
  /** Rows without any number. They get weights, but are no rounds. */
  readonly emptyRows: number;
  readonly notes: readonly string[];
}

/** A run of rows. Once a row is played, its weights take the place of its gains. */
interface Held extends Omit<GainRows, "place"> {
  /** By row: our gain, and the baseline's. */
  readonly combined: Float64Array;
  readonly baseline: Float64Array;
}

/** Splits weight between the experts of a table of gains, in time order. */
export async function allocate(job: AllocateJob): Promise<AllocationSummary> {
  const { table, options } = job;
  const { experts } = table;
  const draft = planGame(experts, options);
  checkCount(draft, experts.length);
  const { held, rows } = await hold(job, draft);
  const plan = draft.needsRounds ? planGame(experts, { ...options, rounds: Math.max(1, rows) }) : draft;
  const game = new Game(plan, experts, options.losses);
  const watcher = job.watch?.(plan);
  if (watcher) game.scheduler.watchers.push(watcher);

  const baseline = weightsOf(experts, plan.baselineWeights);
  await playAll(job, game, held, baseline);
  const notes = await write(job, held);
  const { totals, ...standing } = game.standing();
  return {
    reading: table.describe(),
    settings: plan.settings,
    losses: game.losses,
    ...standing,
    baselineTotal: totals.reduce((sum, total, i) => sum + baseline[i] * total, 0),
    experts: experts.map((name, i) => ({ name, total: totals[i], weight: game.weights[i] })),
    emptyRows: rows - game.rounds,
    notes,
  };
}

async function hold({ table, progress }: AllocateJob, plan: Plan): Promise<{ held: Held[]; rows: number }> {
  const held: Held[] = [];
  let rows = 0;
  for await (const run of table.rows()) {
    const { length, values, time } = run;
    rows += length;
    if (rows * table.experts.length > MOST_VALUES) {
      const cause = `${run.place(0)}: the table holds more than ${counted(MOST_VALUES, "number")}`;
      throw new SafehedgeError("limit", `${cause}. Feed it to the library's createAllocator row by row.`);
    }
    check(run, table.experts, plan);
    held.push({ length, values, time, combined: new Float64Array(length), baseline: new Float64Array(length) });
    await progress?.("reading", rows);
  }
  return { held, rows };
}

/** Refuses a bad number while its row can still be named. A row may be empty, but only as a whole. */
function check({ length, values, place }: GainRows, experts: readonly string[], plan: Plan): void {
  const [low, high] = rangeOf(plan.settings);
  const width = experts.length;
  for (let row = 0; row < length; row++) {
    for (let i = 0; i < width; i++) {
      const value = values[row * width + i];
      if (value >= low && value <= high) continue;
      if (values.subarray(row * width, (row + 1) * width).every(Number.isNaN)) break;
      refuseGain(place(row), experts[i], value, plan);
    }
  }
}

/** Each row's run and its place in that run, in time order. */
function timeOrder(held: readonly Held[], table: GainTable): { runs: Int32Array; rows: Int32Array } {
  const count = held.reduce((total, { length }) => total + length, 0);
  const [runs, rows, times] = [new Int32Array(count), new Int32Array(count), new Float64Array(count)];
  let at = 0;
  held.forEach(({ length, time }, run) => {
    for (let row = 0; row < length; row++, at++) {
      runs[at] = run;
      rows[at] = row;
      times[at] = time ? time[row] : at;
    }
  });
  if (times.every((time, i) => i === 0 || time > times[i - 1])) return { runs, rows };
  const order = rows.map((_, i) => i).sort((a, b) => times[a] - times[b] || a - b);
  const repeat = order.findIndex((row, i) => i > 0 && times[row] === times[order[i - 1]]);
  if (repeat > 0) {
    const { time } = table.describe().columns;
    throw new SafehedgeError("input", {
      place: table.name,
      column: time,
      cause: `rows ${order[repeat - 1] + 1} and ${order[repeat] + 1} below the header have the same time`,
      remedies: [
        { advice: "Give each round its own" },
        { advice: "To take the rows as they come", set: { exclude: [time ?? ""] }, unset: ["time"] },
      ],
    });
  }
  return { runs: order.map((i) => runs[i]), rows: order.map((i) => rows[i]) };
}

async function playAll(job: AllocateJob, game: Game, held: readonly Held[], mixture: Float64Array): Promise<void> {
  const { runs, rows } = timeOrder(held, job.table);
  const gains = new Float64Array(mixture.length);
  const stride = Math.ceil(BETWEEN_REPORTS / gains.length);
  for (let from = 0; from < rows.length; from += stride) {
    const to = Math.min(rows.length, from + stride);
    for (let at = from; at < to; at++) playRow(game, held[runs[at]], rows[at], mixture, gains);
    await job.progress?.("allocating", to, to / rows.length);
  }
}

function playRow(game: Game, run: Held, row: number, mixture: Float64Array, gains: Float64Array): void {
  let combined = 0;
  let baseline = 0;
  for (let i = 0, cell = row * gains.length; i < gains.length; i++, cell++) {
    gains[i] = run.values[cell];
    run.values[cell] = game.weights[i];
    combined += game.weights[i] * gains[i];
    baseline += mixture[i] * gains[i];
  }
  run.combined[row] = combined;
  run.baseline[row] = baseline;
  if (Number.isNaN(combined)) return;
  // The round is due whatever its time, which only a watcher reads.
  game.round.time[0] = run.time ? run.time[row] : game.rounds + 1;
  game.play(gains);
}

/** Writes in input order, and returns what the summary should mention. */
async function write(job: AllocateJob, held: readonly Held[]): Promise<string[]> {
  const { experts } = job.table;
  const [out, weights] = [await job.out?.(), await job.weights?.()];
  if (!out && !weights) return [];
  let index = 0;
  let rounds = 0;
  for await (const { length, keys } of job.table.keys()) {
    if (length !== held[index]?.length) throw changedMeanwhile();
    const { values, combined, baseline } = held[index++];
    const weightsOfExpert = (name: string, i: number): OutputColumn => ({
      name,
      values: combined.map((_, row) => values[row * experts.length + i]),
    });
    out?.write([...keys, { name: "combined", values: combined }, { name: "baseline", values: baseline }]);
    weights?.write([...keys, ...experts.map(weightsOfExpert)]);
    rounds += length;
    await job.progress?.("writing", rounds);
  }
  if (index < held.length) throw changedMeanwhile();
  return endAll([out, weights]);
}
