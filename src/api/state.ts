import { openTable } from "../formats/open-table.ts";
import type { FormatOptions, TableSource } from "../formats/table.ts";
import { Daily, type DailyOptions, layoutAfter } from "../jobs/daily/daily.ts";
import { type State, stateLines } from "../jobs/daily/state-format.ts";
import type { Dataset, LayoutOptions } from "../layouts/dataset.ts";
import { digestOf, digestOfFile } from "../node/digest.ts";
import { type Draft, FileDraft } from "../node/draft.ts";
import type { Outputs } from "../node/outputs.ts";
import { FileSource } from "../node/sources.ts";
import { draftState, readStateFile, stateName } from "../node/state-file.ts";

/** The part of `combine` that a state adds. */
export class StatefulRun {
  private daily: Daily | undefined;

  private constructor(
    private readonly path: string,
    private readonly state: State | undefined,
    /** Of the next state. A dry run has none. */
    private readonly draft: Draft | undefined,
  ) {}

  static async begin(path: string, dryRun: boolean, outputs: Outputs): Promise<StatefulRun> {
    outputs.claim(path, "state");
    const draft = dryRun ? undefined : await outputs.lockState(path);
    return new StatefulRun(path, readStateFile(path), draft);
  }

  get layout(): LayoutOptions {
    return layoutAfter(this.state);
  }

  resume(input: Dataset, options: Omit<DailyOptions, "what">): Daily {
    this.daily = new Daily(input, this.state, { ...options, what: stateName(this.path) });
    return this.daily;
  }

  /**
   * Publishes the outputs and the state, and returns what the summary should mention.
   * A rerun remembers fewer rows than the run before it wrote, so it leaves that run's files as they are.
   */
  async commit(sources: readonly TableSource[], options: FormatOptions, outputs: Outputs): Promise<string[]> {
    const { state, draft } = this;
    const next = this.daily?.next as State;
    const changed = differs(state, next);
    const input = await digestOf(contentOf(sources, options));
    const written = !changed && state?.receipt?.input === input ? state.receipt.outputs : [];
    const notes = state ? [] : [`There was no state ${this.path}, so this run starts afresh.`];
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
