import * as fs from "node:fs";
import { dirname, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { SafehedgeError } from "../base/errors.ts";
import { readState, type State, stateLines } from "../jobs/daily/state-format.ts";
import { Lock } from "./lock.ts";
import { cannotWrite, flushFolder } from "./outputs.ts";

/** Node reads no larger file in one piece. */
const MOST_BYTES = 2 ** 31 - 1;

function* linesOf(bytes: Buffer): Generator<string> {
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf(10, start);
    yield bytes.toString("utf8", start, end < 0 ? undefined : end);
    start = end < 0 ? bytes.length : end + 1;
  }
}

/** A state on disk. */
export class StateFile {
  /** Names it in messages. */
  readonly what: string;
  private lock: Lock | undefined;
  private readonly real: string;

  constructor(private readonly path: string) {
    this.what = `The state ${path}`;
    this.real = fs.existsSync(path) ? fs.realpathSync(path) : resolve(path);
  }

  /** Needed before `write`, and before the `read` that it builds on. */
  async takeLock(): Promise<void> {
    this.lock = await Lock.take(this.real, this.path);
  }

  /** Undefined if there is no such file yet. */
  read(): State | undefined {
    let bytes: Buffer;
    try {
      bytes = fs.readFileSync(this.real);
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (code === "ENOENT") return undefined;
      throw new SafehedgeError("state", `${this.what} cannot be read (${message}). Name a readable file.`);
    }
    return readState(linesOf(bytes), this.what);
  }

  /** Refuses to go on if the lock was lost. */
  confirm(): void {
    (this.lock as Lock).confirm();
  }

  /** Replaces the file whole, and flushes it to the disk. */
  write(state: State): void {
    try {
      // The library would publish a write that a full disk cut short, so its draft is filled here.
      writeFileAtomic.sync(this.real, "", { tmpfileCreated: (draft) => this.fill(draft, state) });
      flushFolder(dirname(this.real));
    } catch (error) {
      throw error instanceof SafehedgeError ? error : cannotWrite(this.path, error);
    }
  }

  private fill(draft: string, state: State): void {
    this.lock?.sign(draft);
    let text = "";
    for (const line of stateLines(state)) {
      text += `${line}\n`;
      if (text.length < 1_000_000) continue;
      fs.appendFileSync(draft, text);
      text = "";
    }
    fs.appendFileSync(draft, text);
    if (fs.statSync(draft).size > MOST_BYTES) {
      throw new SafehedgeError(
        "limit",
        `${this.what} would pass the limit of 2 GB. Split the series over several states.`,
      );
    }
    this.confirm();
  }
}
