import { canonical } from "../../base/encoding.ts";
import { SafehedgeError } from "../../base/errors.ts";
import { inTimeOrder } from "../../engine/order.ts";
import { flagOf, type Plan } from "../../engine/settings.ts";
import { restoring } from "../../engine/snapshot.ts";
import type { Dataset, Reading } from "../../layouts/dataset.ts";
import { SHAPE_WORDS } from "../../losses/table.ts";
import type { Resumption, Walk } from "../combine.ts";
import type { Piece } from "../pieces.ts";
import type { Run } from "../run.ts";
import type { DailyCounts } from "../summary.ts";
import { Book } from "./book.ts";
import { Sorter } from "./sorter.ts";
import { type KeyKinds, mismatch, type State } from "./state-format.ts";

/** One run of a daily job: it continues from a state, if there is one, and leaves the next. */
export class Daily implements Resumption {
  readonly counts: DailyCounts = {
    issued: 0,
    repeated: 0,
    changed: 0,
    older: 0,
    outcomes: 0,
    revised: 0,
    tooLate: 0,
    givenUp: 0,
    unmatched: 0,
  };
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
        `The input has only outcomes, and there is no state yet. Give forecasts first.`,
      );
    }
    this.dataset = { ...input, parts };
  }

  checkPlans(plans: readonly Plan[]): void {
    this.dataset.parts.forEach(({ name, shape }, index) => {
      const saved = this.state?.header.parts.find((part) => part.name === name);
      if (!saved) return;
      const [was, now] = [saved.settings, plans[index].settings] as unknown as Record<string, unknown>[];
      const differing = [...new Set([...Object.keys(was), ...Object.keys(now)])].filter(
        (key) => canonical(was[key]) !== canonical(now[key]),
      );
      if (saved.shape !== shape && (was.loss === now.loss || ![saved.shape, shape].includes("event"))) {
        throw mismatch(
          this.what,
          `holds ${SHAPE_WORDS[saved.shape]}, but the input has ${SHAPE_WORDS[shape]}`,
          "Give the same kind",
        );
      }
      if (differing.length === 0) return;
      const flags = (settings: Record<string, unknown>): string =>
        differing.map((key) => flagText(key, settings[key])).join(", ");
      throw mismatch(
        this.what,
        `was made with other settings: ${flags(was)}, where this run has ${flags(now)}`,
        "Give the same flags",
      );
    });
  }

  async replay(run: Run, pieces: readonly Piece[], walk: Walk): Promise<void> {
    const { state, dataset, counts } = this;
    const reading = dataset.describe();
    const keys = this.checkKeys(reading, pieces);
    const books = run.replays.map(
      (replay, part) => new Book(dataset.parts[part].name, replay, counts, this.keepWeights && part === 0),
    );
    for (const book of books) {
      if (state) restoring(this.what, () => book.restore(state));
      book.replay.engine.watchers.push(book);
    }
    const [{ engine }] = run.replays;
    const { settings } = engine.plan;
    if (keys.time === "none") numberRows(pieces, settings.pool && keys.series);

    const sorters = books.map((book, part) => new Sorter(book, part, counts, keys.time === "none"));
    const each = (step: "sift" | "issue") => (piece: Piece, from: number, to: number) => {
      for (let part = 0; part < sorters.length; part++) {
        for (let row = from; row < to && piece.chunks[part]; row++) sorters[part][step](piece, row);
      }
    };
    const bySeries = [...inTimeOrder(pieces, { ...settings, pool: false })];
    await walk(bySeries, each("sift"));
    for (const outcome of dataset.loneOutcomes ?? []) {
      const heard = sorters.reduce(
        (before, sorter) => sorter.hear(outcome, before ? { ...counts } : counts) || before,
        false,
      );
      if (!heard) counts.unmatched++;
    }
    await walk(
      settings.pool ? inTimeOrder(pieces, settings, (series) => engine.tracks.get(series)?.timeline) : bySeries,
      each("issue"),
    );
    for (const sorter of sorters) sorter.end();

    const saved = books.map((book) => book.save());
    // Outcomes that are not due yet are scored next, for the summary alone.
    for (const { replay } of books) replay.engine.watchers.pop();
    const parts = dataset.parts.map((part, index) => ({ ...part, settings: run.replays[index].engine.plan.settings }));
    const styles = Object.assign(
      {},
      state?.header.styles,
      ...reading.files.map(({ styles }) => JSON.parse(JSON.stringify(styles))),
    );
    this.next = {
      header: { parts, keys, styles },
      pools: saved.flatMap(({ pools }) => pools),
      series: saved.flatMap(({ series }) => series),
    };
  }

  private checkKeys({ columns, files }: Reading, pieces: readonly Piece[]): KeyKinds {
    const before = this.state?.header.keys;
    const keys: KeyKinds = {
      series: pieces.length > 0 ? pieces[0].series !== undefined : (columns.series?.length ?? 0) > 0,
      cutoff: pieces.length > 0 ? pieces[0].cutoff !== undefined : (before?.cutoff ?? false),
      time:
        (pieces.length > 0 ? pieces[0].time : columns.time) === undefined
          ? "none"
          : files.some(({ dated }) => dated)
            ? "dates"
            : "numbers",
    };
    if (!before || canonical(before) === canonical(keys)) return keys;
    const words = ({ series, cutoff, time }: KeyKinds): string =>
      `${series ? "a" : "no"} series column, ${cutoff ? "a" : "no"} cutoff and ${time === "none" ? "no times" : `times as ${time}`}`;
    throw mismatch(
      this.what,
      `was made from input with ${words(before)}, but this has ${words(keys)}`,
      "Give the same key columns",
    );
  }
}

function flagText(option: string, value: unknown): string {
  if (value === undefined) return `no ${flagOf(option)}`;
  if (typeof value === "boolean") return value ? flagOf(option) : `--no-${flagOf(option).slice(2)}`;
  const mixture = typeof value === "object" && !Array.isArray(value);
  return `${flagOf(option)} ${mixture ? Object.entries(value as object).map((pair) => pair.join("=")) : value}`;
}

/** Gives rows their positions in their series as times. */
function numberRows(pieces: readonly Piece[], pooled: boolean): void {
  if (pooled)
    throw new SafehedgeError(
      "option",
      "Pooling needs to know when each row was forecast. Name a --time column, or use --no-pool.",
    );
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
