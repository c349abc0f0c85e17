import * as fs from "node:fs";
import { hostname } from "node:os";
import { setTimeout as pause } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { SafehedgeError } from "../base/errors.ts";
import { cannotWrite, isRunning } from "./outputs.ts";

/** A lock that has not been refreshed for this long is taken over. That covers runs that died on another machine. */
const STALE_MS = 60_000;
/** How long to wait for another run to end. */
const WAIT_MS = 3000;
/** A run names itself at once after locking, so a lock that stays nameless this long is a dead run's. */
const NAMELESS_MS = 1000;

interface Owner {
  readonly pid: number;
  readonly host: string;
  /** The file that it is writing, to be removed if it dies. */
  readonly draft?: string;
}

/** Keeps other runs away from a file. A note beside the lock names its process, so that a dead run's lock is broken at once. */
export class Lock {
  private readonly note: string;
  private lost = false;

  private constructor(
    private readonly path: string,
    private readonly shown: string,
  ) {
    this.note = `${path}.lock-owner`;
  }

  /** Holds the lock until the process ends. `shown` is the path as the user gave it. */
  static async take(path: string, shown: string): Promise<Lock> {
    const taken = new Lock(path, shown);
    for (const started = Date.now(); !(await taken.attempt()); await pause(50)) {
      if (Date.now() - started > WAIT_MS) throw taken.inUse();
    }
    process.once("exit", () => {
      // The library's own exit hook is lost once write-file-atomic has unloaded its newer one.
      if (taken.isOurs())
        for (const file of [taken.note, `${path}.lock`]) fs.rmSync(file, { recursive: true, force: true });
    });
    return taken;
  }

  /** Refuses to go on if another run has taken the lock over. */
  confirm(): void {
    if (this.lost || !this.isOurs()) throw this.inUse();
  }

  sign(draft?: string): void {
    fs.writeFileSync(this.note, JSON.stringify({ pid: process.pid, host: hostname(), draft } satisfies Owner));
  }

  private async attempt(): Promise<boolean> {
    const onCompromised = (): void => {
      this.lost = true;
    };
    try {
      await lock(this.path, { realpath: false, stale: STALE_MS, update: 2000, onCompromised });
      const draft = this.owner()?.draft;
      if (draft?.startsWith(`${this.path}.`)) fs.rmSync(draft, { force: true });
      this.sign();
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw cannotWrite(this.shown, error);
    }
    const folder = `${this.path}.lock`;
    const owner = this.owner();
    const age = Date.now() - (fs.statSync(folder, { throwIfNoEntry: false })?.birthtimeMs ?? Date.now());
    const dead = owner
      ? owner.host === hostname() && (owner.pid === process.pid || !isRunning(owner.pid))
      : age > NAMELESS_MS;
    if (!dead) return false;
    fs.rmSync(folder, { recursive: true, force: true });
    return this.attempt();
  }

  private owner(): Owner | undefined {
    try {
      return JSON.parse(fs.readFileSync(this.note, "utf8"));
    } catch {
      return undefined;
    }
  }

  private isOurs(): boolean {
    const owner = this.owner();
    return owner?.pid === process.pid && owner.host === hostname();
  }

  private inUse(): SafehedgeError {
    const owner = this.owner();
    const who = owner ? ` (process ${owner.pid} on ${owner.host})` : "";
    return new SafehedgeError(
      "state",
      `The state ${this.shown} is locked by another run${who}. Run again once it has ended.`,
    );
  }
}
