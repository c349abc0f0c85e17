import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { SafehedgeError } from "../base/errors.ts";
import { Daily, layoutAfter } from "../jobs/daily/daily.ts";
import { type Receipt, type State, stateLines } from "../jobs/daily/state-format.ts";
import type { Dataset, LayoutOptions } from "../layouts/dataset.ts";
import type { Output, Outputs } from "../node/outputs.ts";
import type { FileSource } from "../node/sources.ts";
import { StateFile } from "../node/state-file.ts";

async function digestOf(paths: readonly string[]): Promise<string> {
  const hash = createHash("sha256");
  for (const path of paths) for await (const piece of createReadStream(path)) hash.update(piece);
  return hash.digest("hex").slice(0, 32);
}

/** Whether a run has left anything to store. */
function differs(before: State | undefined, after: State): boolean {
  if (!before) return true;
  const [old, next] = [stateLines({ ...before, receipt: undefined }), stateLines(after)];
  return old.length !== next.length || next.some((line, i) => Buffer.compare(line, old[i]) !== 0);
}

/** The part of `combine` that `--state` adds. */
export class StatefulRun {
  private daily: Daily | undefined;

  private constructor(
    private readonly file: StateFile,
    private readonly state: State | undefined,
    private readonly dryRun: boolean,
  ) {}

  static async begin(path: string, dryRun: boolean, outputs: Outputs): Promise<StatefulRun> {
    if (path === "-") throw new SafehedgeError("option", "--state is read and then replaced, so it must name a file.");
    outputs.reserve(path, "--state");
    const file = new StateFile(path);
    if (!dryRun) await file.takeLock();
    return new StatefulRun(file, file.read(), dryRun);
  }

  get layout(): LayoutOptions {
    return layoutAfter(this.state);
  }

  resume(input: Dataset, keepWeights: boolean): Daily {
    this.daily = new Daily(input, this.state, this.file.what, keepWeights);
    return this.daily;
  }

  /**
   * Publishes the outputs and then the state, so that a crash in between is mended by running again.
   * A rerun remembers fewer rows than the run before it wrote, so it leaves that run's files as they are.
   * Returns what the summary should mention.
   */
  async commit(sources: readonly FileSource[], outputs: Outputs): Promise<string[]> {
    const next = this.daily?.next as State;
    const changed = differs(this.state, next);
    const input = await digestOf(sources.map(({ path }) => path));
    const files = outputs.opened.filter(({ isFile }) => isFile);
    const notes: string[] = [];
    const receipt = !changed && this.state?.receipt?.input === input ? this.state.receipt : undefined;
    for (const output of files) {
      if (!receipt || !(await wasWritten(output, receipt))) continue;
      outputs.withdraw(output);
      notes.push(`${output.path} stays as the last run wrote it, since the input is the same.`);
    }
    if (this.dryRun) {
      await outputs.publish();
      return [...notes, "This was a dry run: none of this was stored, and the state is as it was."];
    }
    const digests = changed ? await Promise.all(files.map(({ flag, draft }) => stampOf(flag, draft))) : [];
    this.file.confirm();
    await outputs.publish({ durable: true });
    if (changed) this.file.write({ ...next, receipt: { kind: "receipt", input, outputs: digests } });
    return notes;
  }
}

async function stampOf(flag: string, path: string): Promise<string> {
  return `${flag} ${await digestOf([path])}`;
}

async function wasWritten({ path, flag }: Output, { outputs }: Receipt): Promise<boolean> {
  return existsSync(path) && outputs.includes(await stampOf(flag, path));
}
