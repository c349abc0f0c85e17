// A state is locked by the draft of its next content. A run puts that draft into the folder STATE.lock and then looks:
// if no other live draft is there, the lock is its own; otherwise it takes its draft away and tries again. Of two runs
// at once, at least one sees the other. Moving the draft into place frees the lock, and fails if the lock was broken.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { SafehedgeError } from "../base/errors.ts";
import { FileDraft, isOwnDraft } from "./draft.ts";
import { ABANDONED_MS, ownedName, ownerOf } from "./owner.ts";
import { codeOf, writing } from "./write-errors.ts";

/** How long to wait for one live run to end. */
const WAIT_MS = 3000;

/** Shows life to runs that cannot see this process. On its own thread, no computation can hold it up. */
const HEARTBEAT = `
  const { utimesSync } = require("node:fs");
  const { workerData: path } = require("node:worker_threads");
  setInterval(() => { try { utimesSync(path, new Date(), new Date()); } catch {} }, 500);`;

export class Lock extends FileDraft {
  private heartbeat: Worker | undefined;

  /** Waits for the lock of `target`, which `name` stands for in messages. */
  static async take(target: string, name: string): Promise<Lock> {
    const rivals = new Rivals(`${target}.lock`, name);
    for (; ; await pause(10 + 40 * Math.random())) {
      const lock = writing(name, () => Lock.attempt(target, name, rivals));
      if (lock) return lock;
    }
  }

  private static attempt(target: string, name: string, rivals: Rivals): Lock | undefined {
    const { folder } = rivals;
    const own = ownedName();
    let lock: Lock | undefined;
    makeFolder(folder, name);
    try {
      if (rivals.anyLiveBeside(own)) return undefined;
      lock = new Lock(join(folder, own), target, name);
      if (!rivals.anyLiveBeside(own)) return lock.startHeartbeat();
      lock.close();
    } catch (error) {
      if (lock) lock.close();
      else removeIfEmpty(folder);
      // Another run may remove its draft, and the folder, at any moment.
      if (codeOf(error) !== "ENOENT") throw error;
    }
    return undefined;
  }

  private startHeartbeat(): this {
    const apart = { execArgv: [], env: {}, stdout: true, stderr: true };
    this.heartbeat = new Worker(HEARTBEAT, { eval: true, workerData: this.path, ...apart });
    // Without it the lock may be broken, which `finish` then reports.
    this.heartbeat.on("error", () => undefined);
    return this;
  }

  override close(): void {
    super.close();
    removeIfEmpty(dirname(this.path));
  }

  async release(): Promise<void> {
    await this.heartbeat?.terminate();
    this.close();
  }
}

function makeFolder(folder: string, name: string): void {
  try {
    fs.mkdirSync(folder);
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
    if (fs.lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() !== false) return;
    throw new SafehedgeError("state", {
      cause: `The state ${name} cannot be locked, since a file has the name of its lock, ${folder}`,
      remedies: [{ advice: "Move that file away" }],
    });
  }
  try {
    // Whoever may replace the state may also clear its lock.
    fs.chmodSync(folder, fs.statSync(dirname(folder)).mode);
  } catch {
    // Not every file system has permissions.
  }
}

function removeIfEmpty(folder: string): void {
  try {
    fs.rmdirSync(folder);
  } catch {
    // Another run is in it, or has removed it.
  }
}

/** The other drafts in a lock's folder. Changes are timed by our own clock, since another machine's may differ. */
class Rivals {
  private readonly seen = new Map<string, { first: number; changed: number; stamp: number }>();

  constructor(
    readonly folder: string,
    private readonly name: string,
  ) {}

  /** Removes those of dead runs, and refuses to wait any longer for a live one. */
  anyLiveBeside(own: string): boolean {
    return fs.readdirSync(this.folder).filter((draft) => draft !== own && this.lives(draft)).length > 0;
  }

  private lives(draft: string): boolean {
    const path = join(this.folder, draft);
    // Jobs of one program share a thread, so that each takes as long as all together. They simply take turns.
    if (isOwnDraft(path)) return true;
    const [now, stamp] = [performance.now(), fs.statSync(path).mtimeMs];
    const seen = this.seen.get(draft) ?? { first: now, changed: now, stamp };
    const changed = stamp === seen.stamp ? seen.changed : now;
    this.seen.set(draft, { first: seen.first, changed, stamp });

    const { pid, status } = ownerOf(draft);
    if (status === "ended" || (status === "unseen" && now - changed > ABANDONED_MS)) {
      fs.rmSync(path, { force: true });
      return false;
    }
    if ((status === "running" ? now : changed) - seen.first <= WAIT_MS) return true;
    const where = status === "running" ? "" : ", perhaps in another container or on another machine";
    throw new SafehedgeError("state", {
      cause: `The state ${this.name} is locked by another run (process ${pid}${where})`,
      remedies: [{ advice: "Run again once it has ended" }],
    });
  }
}
