import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { SafehedgeError } from "../base/errors.ts";
import type { Sink } from "../formats/table.ts";

const REMEDIES: Record<string, string> = {
  ENOENT: "its folder does not exist. Create the folder, or choose another path",
  ENOTDIR: "part of its path is not a folder. Choose another path",
  EACCES: "permission is denied. Choose another path",
  EPERM: "permission is denied. Close any program that has it open, or choose another path",
  EBUSY: "another program has it open. Close that, or choose another path",
  EROFS: "the disk is read-only. Choose another path",
  ENOSPC: "the disk is full. Free some space, or choose another path",
  EDQUOT: "the disk quota is used up. Free some space, or choose another path",
  EISDIR: "it is a folder. Name a file",
};

/** A failed write as a refusal that names the file. */
export function cannotWrite(path: string, error: unknown): SafehedgeError {
  const { code = "", message } = error as NodeJS.ErrnoException;
  return new SafehedgeError("output", `Cannot write ${path}: ${REMEDIES[code] ?? `${message}. Choose another path`}.`);
}

function writing<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw cannotWrite(path, error);
  }
}

/** The same for two paths exactly when they reach the same file, through any link. */
function identityOf(path: string): string {
  const stats = fs.existsSync(path) ? fs.statSync(path, { bigint: true }) : undefined;
  if (stats) return `${stats.dev}:${stats.ino}`;
  return dirname(path) === path ? path : join(identityOf(dirname(resolve(path))), basename(path));
}

/** In a container without an init process, a killed run stays listed for good. Linux alone says so. */
function isZombie(pid: number): boolean {
  const stat = `/proc/${pid}/stat`;
  return fs.existsSync(stat) && /\) Z [^)]*$/.test(fs.readFileSync(stat, "utf8"));
}

export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return !isZombie(pid);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** One output. It is written to a draft, and appears whole or not at all. */
export class Output {
  readonly draft: string;
  /** Where the draft is moved to. Standard output, pipes and devices have none, and get a copy. */
  private readonly target: string | undefined;
  private readonly descriptor: number;
  private position = 0;

  constructor(
    readonly path: string,
    readonly flag: string,
  ) {
    const existing = path === "-" ? undefined : writing(path, () => fs.statSync(path, { throwIfNoEntry: false }));
    if (existing?.isDirectory()) throw cannotWrite(path, { code: "EISDIR" });
    if (existing) writing(path, () => fs.accessSync(path, fs.constants.W_OK));
    const streamed = path === "-" || path === "/dev/stdout" || (existing !== undefined && !existing.isFile());
    this.target = streamed ? undefined : existing ? fs.realpathSync(path) : path;
    this.draft = this.target
      ? draftBeside(this.target)
      : join(tmpdir(), `safehedge-${process.pid}-${Math.random().toString(36).slice(2)}`);
    const mode = streamed ? 0o600 : existing?.mode;
    this.descriptor = writing(path, () => fs.openSync(this.draft, "wx", mode));
    if (existing && !streamed) fs.fchmodSync(this.descriptor, existing.mode);
  }

  get isFile(): boolean {
    return this.target !== undefined;
  }

  /** Starts the content afresh, and returns where to send it. */
  begin(): Sink {
    writing(this.path, () => fs.ftruncateSync(this.descriptor));
    this.position = 0;
    return (piece) => {
      const bytes = typeof piece === "string" ? Buffer.from(piece) : piece;
      for (let done = 0; done < bytes.length; ) {
        const count = writing(this.path, () =>
          fs.writeSync(this.descriptor, bytes, done, bytes.length - done, this.position),
        );
        done += count;
        this.position += count;
      }
    };
  }

  async publish(durable: boolean): Promise<void> {
    try {
      if (durable) fs.fsyncSync(this.descriptor);
      fs.closeSync(this.descriptor);
      if (this.target) {
        fs.renameSync(this.draft, this.target);
        if (durable) flushFolder(dirname(this.target));
      } else if (this.path === "-" || this.path === "/dev/stdout") {
        await pipeline(fs.createReadStream(this.draft), process.stdout, { end: false });
      } else await pipeline(fs.createReadStream(this.draft), fs.createWriteStream(this.path));
    } catch (error) {
      throw cannotWrite(this.path, error);
    }
  }
}

/** A hidden name beside the target, after removing the drafts of runs that were killed. */
function draftBeside(target: string): string {
  const folder = dirname(target);
  const prefix = `.${basename(target).slice(0, 60)}.safehedge-`;
  for (const name of writing(target, () => fs.readdirSync(folder))) {
    const pid = name.startsWith(prefix) ? Number.parseInt(name.slice(prefix.length), 10) : 0;
    if (pid > 0 && pid !== process.pid && !isRunning(pid)) fs.rmSync(join(folder, name), { force: true });
  }
  return join(folder, `${prefix}${process.pid}-${Math.random().toString(36).slice(2)}`);
}

/** Makes a rename survive a power cut. Windows cannot open a folder, and does not need to. */
export function flushFolder(folder: string): void {
  if (process.platform === "win32") return;
  const descriptor = fs.openSync(folder, "r");
  fs.fsyncSync(descriptor);
  fs.closeSync(descriptor);
}

const INPUT = "an input";

/** All outputs of a command. None may be an input or another output, and none appears before `publish`. */
export class Outputs {
  readonly opened: Output[] = [];
  private readonly withdrawn = new Set<Output>();
  private readonly uses = new Map<string, string>();

  constructor(inputs: readonly string[] = []) {
    for (const path of inputs) this.uses.set(path === "-" ? identityOf("/dev/stdin") : identityOf(path), INPUT);
    process.once("exit", () => {
      for (const { draft } of this.opened) fs.rmSync(draft, { force: true });
    });
  }

  /** Adds an input that was found later, inside a folder. */
  protect(path: string): void {
    const use = this.uses.get(identityOf(path)) ?? INPUT;
    if (use !== INPUT)
      throw new SafehedgeError("option", `${path} is an input, so it cannot be ${use}. Choose another path.`);
    this.uses.set(identityOf(path), INPUT);
  }

  /** Claims a path for a flag, such as `--state`, that writes it by other means. */
  reserve(path: string, flag: string): void {
    const identity = path === "-" ? path : identityOf(path);
    const use = this.uses.get(identity);
    if (use) throw new SafehedgeError("option", `${flag} ${path} would overwrite ${use}. Choose another path.`);
    this.uses.set(identity, `the output of ${flag}`);
  }

  /** `-` is standard output. */
  open(path: string, flag: string): Output {
    this.reserve(path, flag);
    const output = new Output(path, flag);
    this.opened.push(output);
    return output;
  }

  /** Leaves an output's file as it is. */
  withdraw(output: Output): void {
    this.withdrawn.add(output);
  }

  async publish({ durable = false } = {}): Promise<void> {
    for (const output of this.opened) if (!this.withdrawn.has(output)) await output.publish(durable);
  }
}
