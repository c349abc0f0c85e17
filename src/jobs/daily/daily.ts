import { SafehedgeError } from "../../base/errors.ts";
import { inTimeOrder, type Stretch } from "../../engine/order.ts";
import type { Plan } from "../../engine/settings.ts";
import type { Styles } from "../../formats/table.ts";
import { type Dataset, HUB_LAYOUT, type LayoutOptions } from "../../layouts/dataset.ts";
import type { Resumption, Walk } from "../combine.ts";
import type { Piece } from "../pieces.ts";
import type { Run } from "../run.ts";
import type { DailyCounts } from "../summary.ts";
import { agreedKeys, checkOutcome, checkSettings } from "./agreement.ts";
import { Book } from "./book.ts";
import { membersOf, newcomerNotes } from "./newcomers.ts";
import { Sorter } from "./sorter.ts";
import type { KeyKinds, State } from "./state-format.ts";

/** A new row of a pooled series, with when it is forecast. */
interface Turn extends Stretch {
  readonly origin: number;
  readonly time: number;
  readonly series: string;
}

/** The order of a pooled backtest. */
function compareTurns(a: Turn, b: Turn): number {
  return a.origin - b.origin || a.time - b.time || (a.series < b.series ? -1 : Number(a.series > b.series));
}

/** How to read the input of a run that continues from this state, or starts one. */
export function layoutAfter(state: State | undefined): LayoutOptions {
  const { styles, parts } = state?.header ?? {};
  return { partial: true, remembered: styles, namedOutcomes: parts?.[0].shape === "category" };
}

/** One run of a daily job: it continues from a state, if there is one, and leaves the next. */
export class Daily implements Resumption {
  readonly counts: DailyCounts = {
    issued: 0,
    repeated: 0,
    changed: 0,
    otherLevels: 0,
    older: 0,
    outcomes: 0,
    early: 0,
    revised: 0,
    tooLate: 0,
    givenUp: 0,
    unmatched: 0,
  };
  /** What the summary should mention beside the counts. */
  readonly notes: string[] = [];
  /** The input, with the state's parts too. Run the job on this one. */
  readonly dataset: Dataset;
  /** Set once the job has run. */
  next: State | undefined;

  constructor(
    input: Dataset,
    private readonly state: State | undefined,
    /** Names the state in messages. */
    private readonly what: string,
    private readonly keepWeights: boolean,
  ) {
    const earlier = state?.header.parts.map(({ settings: _settings, ...part }) => part) ?? [];
    const parts = [...input.parts, ...earlier.filter(({ name }) => !input.parts.some((part) => part.name === name))];
    if (parts.length === 0) {
      throw new SafehedgeError(
        "input",
        "The input has only outcomes, and there is no state yet. Give forecasts first.",
      );
    }
    this.dataset = { ...input, parts };
  }

  checkPlans(plans: readonly Plan[]): void {
    this.dataset.parts.forEach(({ name, shape }, index) => {
      const saved = this.state?.header.parts.find((part) => part.name === name);
      if (saved) checkSettings(this.what, saved, { shape, settings: plans[index].settings });
    });
  }

  async replay(run: Run, pieces: readonly Piece[], walk: Walk): Promise<void> {
    const reading = this.dataset.describe();
    const keys = agreedKeys(this.what, this.state?.header.keys, reading, pieces[0]);
    checkOutcome(this.what, this.state?.header.outcome, reading);
    const { settings } = run.replays[0].engine.plan;
    const untimed = keys.time === "none";
    if (untimed) numberRows(pieces, settings.pool && keys.series);
    const books = this.openBooks(run);
    const before = membersOf(books[0]);
    const sorters = books.map((book, part) => new Sorter(book, part, this.counts, untimed));
    const each = (step: "sift" | "hearEmptyRow" | "plan" | "issue") => (piece: Piece, from: number, to: number) => {
      for (let part = 0; part < sorters.length; part++) {
        for (let row = from; row < to && piece.chunks[part]; row++) sorters[part][step](piece, row);
      }
    };

    const bySeries = [...inTimeOrder(pieces, { ...settings, pool: false })];
    await walk(bySeries, each("sift"));
    await walk(bySeries, each("hearEmptyRow"));
    this.hearLoneOutcomes(sorters);
    if (settings.pool) await walk(planPool(sorters, pieces, bySeries), each("issue"));
    else for (const step of ["plan", "issue"] as const) await walk(bySeries, each(step));
    for (const sorter of sorters) sorter.end();
    this.next = this.closeBooks(books, keys);
    if (this.state) this.notes.push(...newcomerNotes(before, membersOf(books[0])), "The totals include earlier runs.");
    else if (reading.layout !== HUB_LAYOUT && !reading.columns.actual && !pieces.some(hasOutcome))
      this.notes.push("No column of outcomes was recognised. If there is one, delete the state and give --actual.");
  }

  private openBooks({ replays }: Run): Book[] {
    const { state, dataset, counts } = this;
    const books = replays.map((replay, index) => {
      const { name, anchor } = dataset.parts[index];
      // Intervals are given up together with their points.
      const book = new Book(name, replay, anchor ? { givenUp: 0 } : counts, this.keepWeights && index === 0);
      replay.engine.watchers.push(book);
      return book;
    });
    if (state) Book.restore(books, state, this.what);
    return books;
  }

  private hearLoneOutcomes(sorters: readonly Sorter[]): void {
    for (const outcome of this.dataset.loneOutcomes ?? []) {
      const fates: string[] = [];
      for (const sorter of sorters) fates.push(sorter.hearLone(outcome, fates.includes("taken")));
      if (!fates.includes("taken")) this.counts[fates.includes("older") ? "older" : "unmatched"]++;
    }
  }

  private closeBooks(books: readonly Book[], keys: KeyKinds): State {
    const saved = books.map((book) => book.save());
    // Outcomes that are not due yet are scored next, for the summary alone.
    for (const { replay } of books) replay.engine.watchers.pop();
    const parts = this.dataset.parts.map((part, i) => ({ ...part, settings: books[i].replay.engine.plan.settings }));
    const { files, columns } = this.dataset.describe();
    const read = files.flatMap(({ styles }) => Object.entries(styles ?? {}));
    const shown = Object.fromEntries(read.filter(([, style]) => style !== undefined));
    const styles: Styles = { ...this.state?.header.styles, ...shown };
    return {
      header: { parts, keys, styles, outcome: this.state?.header.outcome ?? columns.actual },
      pools: saved.flatMap(({ pools }) => pools),
      series: saved.flatMap(({ series }) => series),
    };
  }
}

function hasOutcome({ chunks }: Piece): boolean {
  return chunks[0]?.actual.some((actual) => !Number.isNaN(actual)) ?? false;
}

/** Plans every row, and returns the new ones in the order in which a pool forecasts them. */
function planPool(sorters: readonly Sorter[], pieces: readonly Piece[], bySeries: readonly Stretch[]): Turn[] {
  const turns: Turn[] = [];
  for (const { chunk, from, to } of bySeries) {
    const piece = pieces[chunk];
    for (let row = from; row < to; row++) {
      const origins = sorters.map((sorter, part) => (piece.chunks[part] ? sorter.plan(piece, row) : Number.NaN));
      const origin = origins.find((one) => !Number.isNaN(one));
      if (origin === undefined) continue;
      const time = (piece.time as Float64Array)[row];
      turns.push({ chunk, from: row, to: row + 1, origin, time, series: piece.series?.[row] ?? "" });
    }
  }
  return turns.sort(compareTurns);
}

/** Gives rows their positions in their series as times. */
function numberRows(pieces: readonly Piece[], pooled: boolean): void {
  if (pooled) {
    throw new SafehedgeError(
      "option",
      "Pooling needs to know when each row was forecast. Name a --time column, or use --no-pool.",
    );
  }
  const counts = new Map<string, number>();
  for (const piece of pieces) {
    const time = new Float64Array(piece.length).map((_, row) => {
      const series = piece.series?.[row] ?? "";
      counts.set(series, (counts.get(series) ?? 0) + 1);
      return counts.get(series) as number;
    });
    for (const timing of [piece, ...piece.chunks]) if (timing) Object.assign(timing, { time });
  }
}
