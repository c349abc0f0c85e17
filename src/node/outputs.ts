import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { SafehedgeError } from "../base/errors.ts";
import { Draft, FileDraft } from "./draft.ts";
import type { Lock } from "./lock.ts";
import { followLinks, isSameFile } from "./paths.ts";
import { isStandardOutput, send } from "./streams.ts";
import { cannotWrite, codeOf, writing } from "./write-errors.ts";

export interface Output {
  /** As the caller gave it. `-` is standard output. */
  readonly path: string;
  /** The option that names it. */
  readonly option: string;
  /** A `FileDraft` for a file. Standard output, pipes and devices get a copy of a nameless one. */
  readonly draft: Draft;
}

const nameOf = (path: string): string => (isStandardOutput(path) ? "standard output" : path);

/** All that a job writes. None may be an input or another output, and none appears before `publish`. */
export class Outputs {
  readonly opened: Output[] = [];
  private lock: Lock | undefined;
  private readonly inputs = new Set<string>();
  private readonly claims: Omit<Output, "draft">[] = [];
  /** Those that this job made, the deepest first. */
  private readonly folders: string[] = [];

  /** Runs a job. However it ends, nothing is left of its drafts and its lock. */
  static async during<T>(inputs: readonly string[], job: (outputs: Outputs) => Promise<T>): Promise<T> {
    const outputs = new Outputs();
    try {
      for (const path of inputs) outputs.protect(path);
      return await job(outputs);
    } finally {
      await outputs.close();
    }
  }

  /** Adds an input, such as one that was found inside a folder. */
  protect(path: string): void {
    const input = path === "-" ? "/dev/stdin" : path;
    const claim = this.claims.find((one) => isSameFile(one.path, input));
    if (claim) throw overwrites(claim, "an input");
    this.inputs.add(input);
  }

  /** Keeps every other output away from a path. */
  claim(path: string, option: string): void {
    const claim = { path: isStandardOutput(path) ? "-" : path, option };
    if ([...this.inputs].some((input) => isSameFile(claim.path, input))) throw overwrites(claim, "an input");
    const other = this.claims.find((one) => isSameFile(one.path, claim.path));
    if (other) throw overwrites(claim, other.option === "state" ? "the state" : "another output");
    this.claims.push(claim);
  }

  open(path: string, option: string): Draft {
    this.claim(path, option);
    const existing = isStandardOutput(path)
      ? undefined
      : writing(path, () => fs.statSync(path, { throwIfNoEntry: false }));
    if (existing?.isDirectory() || /[\\/]$/.test(path)) throw cannotWrite(path, { code: "EISDIR" });
    if (existing) writing(path, () => fs.accessSync(path, fs.constants.W_OK));
    const streamed = isStandardOutput(path) || existing?.isFile() === false;
    const draft = streamed ? Draft.nameless(nameOf(path)) : FileDraft.beside(followLinks(path), path);
    this.opened.push({ path, option, draft });
    return draft;
  }

  /** The path of an output in a folder, which is made if need be, and removed again if nothing is published. */
  inFolder(path: string, name: string): string {
    for (let folder = resolve(path); !fs.existsSync(folder); folder = dirname(folder)) this.folders.push(folder);
    writing(path, () => fs.mkdirSync(path, { recursive: true }));
    return join(path, name);
  }

  /** Keeps other runs away from a state, and returns the draft of its next content. */
  async lockState(path: string): Promise<Draft> {
    this.lock = await (await import("./lock.ts")).Lock.take(followLinks(path), path);
    return this.lock;
  }

  /** Leaves an output's file as it is. */
  withdraw(output: Output): void {
    output.draft.close();
    this.opened.splice(this.opened.indexOf(output), 1);
  }

  /**
   * Whatever can fail for want of space or of a reader comes before the first file is replaced. The state comes last,
   * so that a crash at any point is mended by running again.
   */
  async publish({ withState = false } = {}): Promise<void> {
    const durable = this.lock !== undefined;
    const state = withState ? this.lock : undefined;
    const drafts = [...this.opened.map(({ draft }) => draft), state];
    const files = drafts.filter((draft) => draft instanceof FileDraft);
    for (const draft of files) draft.finish(durable);
    for (const { path, draft } of this.opened) {
      if (draft instanceof FileDraft) continue;
      await send(draft.content(), path).catch((error) => {
        // A reader such as `head` may leave early, unless a state would then count as issued what nobody has read.
        if (codeOf(error) !== "EPIPE" || state) throw cannotWrite(nameOf(path), error);
      });
    }
    for (const draft of files) draft.replaceTarget(durable);
    this.folders.length = 0;
  }

  private async close(): Promise<void> {
    for (const { draft } of this.opened) draft.close();
    await this.lock?.release();
    for (const folder of this.folders) await fs.promises.rmdir(folder).catch(() => undefined);
  }
}

function overwrites({ path, option }: Omit<Output, "draft">, what: string): SafehedgeError {
  return new SafehedgeError("option", {
    option,
    cause: `would overwrite ${what}: ${nameOf(path)}`,
    remedies: [{ advice: "Choose another path" }],
  });
}
