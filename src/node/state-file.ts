import * as fs from "node:fs";
import { dirname, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { SafehedgeError } from "../base/errors.ts";
import { readState, type State, stateLines } from "../jobs/daily/state-format.ts";
import { Lock } from "./lock.ts";
import { cannotWrite, flushFolder } from "./outputs.ts";

/** Node reads no larger file in one piece. */
const MOST_BYTES = 2 ** 31 - 1;

const NEWLINE = Buffer.from("\n");
const LINES_PER_WRITE = 200;

/** The file that a path reaches, even if a link points to one that is yet to be made. */
function followLinks(path: string): string {
  try {
    return fs.realpathSync(path);
  } catch (error) {
    const dangling =
      (error as NodeJS.ErrnoException).code === "ENOENT" && fs.lstatSync(path, { throwIfNoEntry: false });
    return dangling ? followLinks(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path))) : resolve(path);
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
    this.real = followLinks(path);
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
    return readState(bytes, this.what);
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
    const lines = stateLines(state);
    if (lines.reduce((size, line) => size + line.length + 1, 0) > MOST_BYTES) {
      throw new SafehedgeError(
        "limit",
        `${this.what} would pass the limit of 2 GB. Split the series over several states.`,
      );
    }
    for (let from = 0; from < lines.length; from += LINES_PER_WRITE) {
      const some = lines.slice(from, from + LINES_PER_WRITE);
      fs.appendFileSync(draft, Buffer.concat(some.flatMap((line) => [line, NEWLINE])));
    }
    this.confirm();
  }
}
