import { quote } from "../base/errors.ts";
import { openTable } from "../formats/open-table.ts";
import type { FormatOptions, TableSource } from "../formats/table.ts";
import { Daily, layoutAfter } from "../jobs/daily/daily.ts";
import { type State, stateLines } from "../jobs/daily/state-format.ts";
import type { Summary } from "../jobs/summary.ts";
import type { Dataset, LayoutOptions } from "../layouts/dataset.ts";
import { digestOf, digestOfFile } from "../node/digest.ts";
import { type Draft, FileDraft } from "../node/draft.ts";
import type { Outputs } from "../node/outputs.ts";
import { FileSource } from "../node/sources.ts";
import { draftState, readStateFile, stateName } from "../node/state-file.ts";
import { type CombineOptions, inputOptions } from "./options.ts";
import { withRebuild } from "./rebuild.ts";
import { type Remembered, toRecall, toRemember } from "./remembered.ts";

/** The part of `combine` that a state adds. */
export class StatefulRun {
  /** How to read the input of a run on this state. */
  readonly layout: LayoutOptions;
  private readonly remembered: Remembered;
  private recalled: Remembered = {};
  private daily: Daily | undefined;

  private constructor(
    private readonly path: string,
    private readonly options: CombineOptions,
    private readonly state: State | undefined,
    /** Of the next state. A dry run has none. */
    private readonly draft: Draft | undefined,
  ) {
    this.layout = layoutAfter(state);
    this.remembered = toRemember(state?.header.reading ?? {}, options, this.layout.knownExperts);
  }

  static async begin(path: string, options: CombineOptions, outputs: Outputs): Promise<StatefulRun> {
    outputs.claim(path, "state");
    const draft = options.dryRun ? undefined : await outputs.lockState(path);
    return new StatefulRun(path, options, readStateFile(path), draft);
  }

  /** The options of earlier runs that this input is read by too. */
  readonly recall = async (sources?: readonly TableSource[]): Promise<Remembered> => {
    this.recalled = await toRecall(this.remembered, this.options, sources);
    return this.recalled;
  };

  resume(input: Dataset, keepWeights: boolean): Daily {
    const { path, options, state, remembered } = this;
    const reading = Object.keys(remembered).length > 0 || state?.header.reading ? remembered : undefined;
    this.daily = new Daily(input, state, { what: stateName(path), keepWeights, rename: options.rename, reading });
    return this.daily;
  }

  /** The job's summary, with what only the state's place and its past can add. `names` are the inputs'. */
  explain(summary: Summary, names: readonly string[]): Summary {
    const { path, options, state, recalled } = this;
    const { counts, next } = this.daily as Daily;
    const rows = counts.issued + counts.replaced + counts.repeated + counts.older;
    const isWhole = rows >= summary.rounds.scored + summary.rounds.pending;
    const history = isWhole ? { names, options: { ...inputOptions(options), ...recalled } } : undefined;
    const taken = Object.entries(recalled).map(
      ([option, value]) => `${option} ${[value].flat().map(quote).join(" and ")}`,
    );
    const notes = [
      ...summary.notes,
      ...(state ? [] : [`There was no state ${path}, so this run starts afresh.`]),
      ...(taken.length > 0 ? [`Read as in earlier runs: ${taken.join(", ")}.`] : []),
    ];
    return { ...summary, notes, alerts: withRebuild(summary.alerts, path, (next as State).header, history) };
  }

  /**
   * Publishes the outputs and the state, and returns what the summary should mention.
   * A rerun remembers fewer rows than the run before it wrote, so it leaves that run's files as they are.
   */
  async commit(sources: readonly TableSource[], outputs: Outputs): Promise<string[]> {
    const { state, options, draft } = this;
    const next = this.daily?.next as State;
    const changed = differs(state, next);
    const input = await digestOf(contentOf(sources, options));
    const written = !changed && state?.receipt?.input === input ? state.receipt.outputs : [];
    const notes: string[] = [];
    const stamps: string[] = [];
    for (const output of outputs.opened.filter((one) => one.draft instanceof FileDraft)) {
      const { option, path } = output;
      if (changed) stamps.push(`${option} ${await digestOf(output.draft.content())}`);
      else if (written.length > 0 && written.includes(`${option} ${await digestOfFile(path)}`)) {
        outputs.withdraw(output);
        notes.push(`${path} stays as the last run wrote it, since the input is the same.`);
      }
    }
    if (!draft) notes.push("This was a dry run: none of this was stored, and the state is as it was.");
    else if (changed) draftState({ ...next, receipt: { kind: "receipt", input, outputs: stamps } }, this.path, draft);
    await outputs.publish({ withState: changed });
    return notes;
  }
}

/** Whether a run has left anything to store. */
function differs(before: State | undefined, after: State): boolean {
  if (!before) return true;
  const [old, next] = [stateLines({ ...before, receipt: undefined }), stateLines(after)];
  return old.length !== next.length || next.some((line, i) => Buffer.compare(line, old[i]) !== 0);
}

/** The bytes of files, and the cells of any other table. */
async function* contentOf(sources: readonly TableSource[], options: FormatOptions): AsyncIterable<Uint8Array | string> {
  for (const source of sources) {
    if (source instanceof FileSource) yield* source.content();
    else {
      const table = await openTable(source, options);
      for await (const batch of table.batches({ numbers: [], times: [] }))
        yield JSON.stringify(table.header.map((name, column) => [name, batch.text(column)]));
    }
  }
}
