import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { SafehedgeError } from "../base/errors.ts";
import type { Sink } from "../formats/table.ts";
import { ABANDONED_MS, ownedName, ownerOf } from "./owner.ts";
import { codeOf, writing } from "./write-errors.ts";

const PIECE_BYTES = 65_536;

/** Content on its way somewhere, in a file that only this run uses. */
export class Draft {
  size = 0;
  private closed = false;

  /** `name` stands for the file in messages. */
  protected constructor(
    readonly descriptor: number,
    protected readonly name: string,
  ) {}

  /** A draft that no folder lists, so that the system removes it however the process ends. */
  static nameless(content: string): Draft {
    const name = `a temporary copy of ${content} in ${tmpdir()}`;
    const path = join(tmpdir(), `safehedge-${ownedName()}`);
    return writing(name, () => {
      const descriptor = fs.openSync(path, "wx+", 0o600);
      fs.unlinkSync(path);
      return new Draft(descriptor, name);
    });
  }

  /** Starts the content afresh, and returns where to send it. */
  begin(): Sink {
    writing(this.name, () => fs.ftruncateSync(this.descriptor));
    this.size = 0;
    return (piece) => {
      const bytes = typeof piece === "string" ? Buffer.from(piece) : piece;
      const start = this.size;
      // A disk that fills up first cuts a write short, and only refuses the next.
      for (let done = 0; done < bytes.length; )
        done += writing(this.name, () => fs.writeSync(this.descriptor, bytes, done, bytes.length - done, start + done));
      this.size += bytes.length;
    };
  }

  *content(): Iterable<Uint8Array> {
    for (let start = 0; start < this.size; start += PIECE_BYTES) {
      const piece = new Uint8Array(Math.min(PIECE_BYTES, this.size - start));
      fs.readSync(this.descriptor, piece, 0, piece.length, start);
      yield piece;
    }
  }

  close(): void {
    if (this.closed) return;
    this.closed = true;
    fs.closeSync(this.descriptor);
  }
}

/** The drafts that are listed in some folder. While there are any, `process.exit` removes them. */
const listed = new Set<FileDraft>();

/** Whether another job of this program is writing the draft at this path. */
export function isOwnDraft(path: string): boolean {
  return [...listed].some((draft) => draft.path === path);
}

function closeListed(): void {
  for (const draft of listed) draft.close();
}

/** The next content of a file, which takes its place in one step or not at all. */
export class FileDraft extends Draft {
  /** `path` must be on the file system of `target`. The draft takes over the target's permissions and owner. */
  constructor(
    readonly path: string,
    private readonly target: string,
    name: string,
  ) {
    const existing = fs.statSync(target, { throwIfNoEntry: false });
    super(fs.openSync(path, "wx+", existing?.mode), name);
    if (listed.size === 0) process.on("exit", closeListed);
    listed.add(this);
    try {
      if (!existing) return;
      fs.fchmodSync(this.descriptor, existing.mode);
      fs.fchownSync(this.descriptor, process.getuid?.() === 0 ? existing.uid : -1, existing.gid);
    } catch {
      // Not every user may, and not every file system can.
    }
  }

  /** A hidden draft beside the target, after removing those that killed runs left there. */
  static beside(target: string, name: string): FileDraft {
    const folder = dirname(target);
    const prefix = `.${basename(target).slice(0, 45)}.safehedge-`;
    return writing(name, () => {
      for (const other of fs.readdirSync(folder)) {
        const path = join(folder, other);
        if (!other.startsWith(prefix) || isOwnDraft(path)) continue;
        const { status } = ownerOf(other.slice(prefix.length));
        const idle = Date.now() - (fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
        if (status === "ended" || (status === "unseen" && idle > ABANDONED_MS)) fs.rmSync(path, { force: true });
      }
      return new FileDraft(join(folder, prefix + ownedName()), target, name);
    });
  }

  /** The last step that can run out of space. `durable` waits until the content is on the disk. */
  finish(durable: boolean): void {
    writing(this.name, () => {
      if (durable) fs.fsyncSync(this.descriptor);
      super.close();
    });
    if (!fs.existsSync(this.path)) throw this.takenOver();
  }

  replaceTarget(durable: boolean): void {
    writing(this.name, () => {
      try {
        fs.renameSync(this.path, this.target);
      } catch (error) {
        throw codeOf(error) === "ENOENT" ? this.takenOver() : error;
      }
      if (durable) flushFolder(dirname(this.target));
    });
  }

  override close(): void {
    super.close();
    fs.rmSync(this.path, { force: true });
    listed.delete(this);
    if (listed.size === 0) process.off("exit", closeListed);
  }

  private takenOver(): SafehedgeError {
    return new SafehedgeError("output", {
      cause: `Cannot write ${this.name}: its draft was removed, as by another run that took this one for dead`,
      remedies: [{ advice: "Run again" }],
    });
  }
}

/** Makes a rename survive a power cut. Windows cannot open a folder, and does not need to. */
function flushFolder(folder: string): void {
  if (process.platform === "win32") return;
  const descriptor = fs.openSync(folder, "r");
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
