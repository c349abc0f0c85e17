import { SafehedgeError } from "../../base/errors.ts";
import type { Alert } from "../../engine/alerts.ts";
import type { Options } from "../../engine/options.ts";
import { FORMAT, restoring } from "../../engine/state/seal.ts";
import { takeOverText } from "../../engine/state/snapshot.ts";
import type { Styles } from "../../formats/table.ts";
import { type Dataset, HUB_LAYOUT, type LayoutOptions } from "../../layouts/dataset.ts";
import type { Resumption } from "../combine.ts";
import type { Piece } from "../pieces.ts";
import { optionsOfPart, planPart } from "../plans.ts";
import type { Run, Watch } from "../run.ts";
import { agreedKeys, checkChanges, checkOutcome, checkShape, inherit } from "./agreement.ts";
import { DailyRun, noCounts } from "./daily-run.ts";
import { Fingerprints } from "./fingerprint.ts";
import { isOfFormat1, migratePoolLine, migrateSeriesLine } from "./format-1.ts";
import { PartState } from "./part-state.ts";
import { Renames } from "./renames.ts";
import { type KeyKinds, openSeries, type State, type StateHeader } from "./state-format.ts";

export interface DailyOptions {
  /** Names the state in messages. */
  readonly what: string;
  /** Remember the weights of settled rows too, since the run writes them. */
  readonly keepWeights?: boolean;
  /** Each new name of an expert, by the old one. */
  readonly rename?: Readonly<Record<string, string>>;
  /** Options for reading the input, to be stored for later runs. */
  readonly reading?: StateHeader["reading"];
}

/** How to read the input of a run that continues from this state, or starts one. */
export function layoutAfter(state: State | undefined): LayoutOptions {
  const { styles, parts } = state?.header ?? {};
  const knownExperts = (): readonly string[] =>
    (state?.series ?? []).map(openSeries).flatMap((line) => (isOfFormat1(line) ? line.account : line.journal).experts);
  const layout = { partial: true, knownExperts, remembered: styles, namedOutcomes: parts?.[0].shape === "category" };
  return parts?.[0].shape === "event" ? { ...layout, loss: parts[0].settings.loss } : layout;
}

/** One run of a daily job: it continues from a state, if there is one, and leaves the next. */
export class Daily implements Resumption {
  readonly counts = noCounts();
  /** What the summary should mention beside the counts. */
  readonly notes: string[] = [];
  /** The input, with the state's parts too. Run the job on this one. */
  readonly dataset: Dataset;
  /** Set once the job has started, and `next` once it has run. */
  readonly parts: PartState[] = [];
  next: State | undefined;
  private keys: KeyKinds | undefined;

  constructor(
    input: Dataset,
    private readonly state: State | undefined,
    private readonly options: DailyOptions,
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

  get continues(): boolean {
    return this.state !== undefined;
  }

  start(given: Options, watch: Watch | undefined): Run {
    const { dataset, state, counts, options } = this;
    const renames = new Renames(options.rename);
    for (const index of dataset.parts.keys()) this.parts.push(this.openPart(index, given, renames));
    if (state) restoring(options.what, () => this.restore(state, renames));
    const firstNames = state ? renames.firstNames(state.header.firstNames, options.what) : new Map<string, string>();
    for (const [index, { scheduler }] of this.parts.entries()) {
      const watcher = watch?.(scheduler.plan, index);
      if (watcher) scheduler.watchers.push(watcher);
    }
    return new DailyRun(this.parts, {
      dataset,
      counts,
      fingerprints: new Fingerprints(firstNames),
      keepWeights: options.keepWeights ?? false,
      agree: (pieces) => this.agree(pieces),
      close: (alerts) => this.close(alerts, firstNames),
    });
  }

  private openPart(index: number, given: Options, renames: Renames): PartState {
    const { dataset, state, options } = this;
    const part = dataset.parts[index];
    const own = optionsOfPart(dataset.parts, index, given);
    const stored = state?.header.parts.find(({ name }) => name === part.name);
    if (!state || !stored) {
      // A further part goes by the first one's timing, promise and pooling.
      const { block, delay, patience, budget, net, pool } =
        state?.header.parts[0].settings ?? this.parts[0]?.scheduler.plan.settings ?? {};
      const plan = planPart(part, { block, delay, patience, budget, net, pool, ...own }, dataset.describe());
      return new PartState(part.name, plan, undefined, false);
    }
    checkShape(options.what, stored, part);
    const earlier = renames.ofSettings(stored.settings);
    const { series, time } = state.header.keys;
    const plan = planPart(
      part,
      inherit(earlier, own),
      dataset.describe(),
      !series ? "single" : time === "none" ? "untimed" : "timed",
    );
    return new PartState(part.name, plan, earlier, checkChanges(options.what, earlier, plan.settings));
  }

  private restore({ header, pools, series }: State, renames: Renames): void {
    const partOf = (name: string): PartState => this.parts.find((part) => part.name === name) as PartState;
    const storedPart = (name: string) =>
      header.parts.find((part) => part.name === name) as StateHeader["parts"][number];
    for (const line of pools) {
      partOf(line.part).restorePool(
        renames.ofPool(isOfFormat1(line) ? migratePoolLine(line, storedPart(line.part)) : line),
      );
    }
    for (const bytes of series) {
      const line = openSeries(bytes);
      const pool = (): object | undefined => pools.find(({ part }) => part === line.part);
      partOf(line.part).restoreSeries(
        renames.ofSeries(isOfFormat1(line) ? migrateSeriesLine(line, storedPart(line.part), pool()) : line),
      );
    }
    for (const part of this.parts) part.restoreLearners();
  }

  private agree(pieces: readonly Piece[]): KeyKinds {
    const { state, options, dataset } = this;
    const reading = dataset.describe();
    this.keys = agreedKeys(
      options.what,
      state?.header.keys,
      reading,
      pieces.map(({ rows }) => rows),
    );
    checkOutcome(options.what, state?.header.outcome, reading);
    const hasOutcome = pieces.some(({ chunks }) => chunks[0]?.actual.some((actual) => !Number.isNaN(actual)));
    if (state) this.notes.push("The totals include earlier runs.");
    else if (reading.layout !== HUB_LAYOUT && !reading.columns.actual && !hasOutcome) {
      this.notes.push("No column of outcomes was recognised. If there is one, delete the state and name that column.");
    }
    return this.keys;
  }

  /** A run that brings nothing new leaves the alerts of the last one open. */
  private close(raised: Alert[], firstNames: ReadonlyMap<string, string>): Alert[] {
    const { state, dataset, counts, options } = this;
    const taken = this.parts.find(({ tookOver }) => tookOver);
    if (taken) this.notes.push(takeOverText(taken.scheduler.plan));
    const hasNews = !state || counts.issued + counts.replaced + counts.outcomes + counts.revised > 0;
    const alerts = hasNews
      ? raised
      : [...new Map([...state.alerts, ...raised].map((alert) => [alert.message, alert])).values()];
    const lines = this.parts.map((part) => part.lines());
    const { files, columns } = dataset.describe();
    const read = files.flatMap(({ styles }) => Object.entries(styles ?? {}));
    const styles: Styles = {
      ...state?.header.styles,
      ...Object.fromEntries(read.filter(([, style]) => style !== undefined)),
    };
    this.next = {
      format: FORMAT,
      header: {
        parts: dataset.parts.map((part, index) => ({ ...part, settings: this.parts[index].scheduler.plan.settings })),
        keys: this.keys as KeyKinds,
        styles,
        outcome: state?.header.outcome ?? columns.actual,
        firstNames: firstNames.size > 0 ? [...firstNames] : undefined,
        reading: options.reading ?? state?.header.reading,
      },
      pools: lines.flatMap(({ pools }) => pools),
      series: lines.flatMap(({ series }) => series),
      alerts: hasNews ? raised : state.alerts,
    };
    return alerts;
  }
}
