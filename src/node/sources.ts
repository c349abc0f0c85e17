import * as fs from "node:fs";
import { pipeline, type Readable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { DecodeStream } from "encoding-sniffer";
import { SafehedgeError } from "../base/errors.ts";
import { checkEncoding, isGzip } from "../formats/bytes.ts";
import { unreadable } from "../formats/grid.ts";
import { checkUnpacked, LIMITS } from "../formats/limits.ts";
import type { Source } from "../formats/table.ts";
import { Draft } from "./draft.ts";

const CAUSES: Record<string, [cause: string, advice: string]> = {
  ENOENT: ["there is no such file", "Check its name and folder"],
  ENOTDIR: ["there is no such file", "Check its name and folder"],
  EACCES: ["permission is denied", "Make it readable"],
  EISDIR: ["it is a folder", "Name the files in it"],
  Z_BUF_ERROR: ["the gzip data is cut short", "Pack or download it again"],
  Z_DATA_ERROR: ["the gzip data is damaged", "Pack or download it again"],
};

export function cannotRead(name: string, error: unknown): unknown {
  const { code, message } = error as NodeJS.ErrnoException;
  if (error instanceof SafehedgeError || code === undefined) return error;
  const [cause, ...advice] = CAUSES[code] ?? [message];
  return unreadable(`Cannot read ${name}`, cause, ...advice);
}

/** Small enough for its text, and the cells cut from it, to die young. */
const PIECE_BYTES = 65_536;

/** A file on disk. It is opened for each piece, so that a hub's thousands of half-read files hold no descriptors. */
export class FileSource implements Source {
  position = 0;
  head: Uint8Array;
  readonly size: number;
  readonly gzipped: boolean;
  private readonly inode: number | undefined;

  /** Use `fileSource`. What can be read only once is read from its `copy`. */
  constructor(
    readonly path: string,
    readonly name: string,
    private readonly copy?: Draft,
  ) {
    const stats = copy ? undefined : fs.statSync(path);
    this.size = (copy ?? (stats as fs.Stats)).size;
    this.inode = stats?.ino;
    this.head = new Uint8Array(this.read(0, 8));
    this.gzipped = isGzip(this.head);
  }

  async *text(encoding = "utf-8"): AsyncIterable<string> {
    const decoder = new DecodeStream({ transportLayerEncodingLabel: checkEncoding(encoding) });
    try {
      yield* pipeline(this.content(), decoder, ignore);
    } catch (error) {
      throw cannotRead(this.name, error);
    }
  }

  async bytes(): ReturnType<Source["bytes"]> {
    if (!this.gzipped) return { byteLength: this.size, slice: async (start, end) => this.read(start, end) };
    const pieces: Uint8Array<ArrayBuffer>[] = [];
    for await (const piece of this.content(LIMITS.gzippedBinaryBytes)) pieces.push(piece as Uint8Array<ArrayBuffer>);
    const blob = new Blob(pieces);
    return { byteLength: blob.size, slice: (start, end) => blob.slice(start, end).arrayBuffer() };
  }

  /** The content's bytes, unpacked. */
  async *content(most?: number): AsyncIterable<Uint8Array> {
    const zlib = this.gzipped ? await import("node:zlib") : undefined;
    const file = this.pieces();
    let unpacked = 0;
    try {
      for await (const piece of zlib ? pipeline(file, zlib.createGunzip({ chunkSize: PIECE_BYTES }), ignore) : file) {
        unpacked += piece.length;
        if (zlib) checkUnpacked(this.name, unpacked, this.size, most);
        yield piece;
      }
    } catch (error) {
      throw cannotRead(this.name, error);
    }
  }

  /** Frees the copy of a pipe, which otherwise lasts until the process ends. */
  close(): void {
    this.copy?.close();
  }

  private async *pieces(): AsyncGenerator<Uint8Array> {
    for (let at = 0; at < this.size; at += PIECE_BYTES) {
      // Reading does not wait, so signals and other threads' messages get their turn here.
      await setImmediate();
      this.position = Math.min(at + PIECE_BYTES, this.size);
      yield Buffer.from(this.read(at, this.position));
    }
  }

  private read(start: number, end = this.size): ArrayBuffer {
    const bytes = new Uint8Array(Math.max(0, Math.min(end, this.size) - start));
    let descriptor = this.copy?.descriptor;
    try {
      descriptor ??= fs.openSync(this.path, "r");
      const isSame = this.copy || fs.fstatSync(descriptor).ino === this.inode;
      if (isSame && fs.readSync(descriptor, bytes, 0, bytes.length, start) === bytes.length) return bytes.buffer;
    } catch (error) {
      throw cannotRead(this.name, error);
    } finally {
      if (!this.copy && descriptor !== undefined) fs.closeSync(descriptor);
    }
    throw unreadable(this.name, "it was replaced or cut while it was being read", "Run again once it is written");
  }
}

/** A pipeline's errors reach whoever reads its last stream. */
function ignore(): void {}

async function open(path: string, name: string, copy?: Draft): Promise<FileSource> {
  const source = new FileSource(path, name, copy);
  if (!source.gzipped) return source;
  // Unpacking is far quicker than reading, so the start of the content shows at once if its size is out of bounds.
  let size = 0;
  for await (const piece of source.content()) {
    if (size === 0) source.head = Uint8Array.from(piece.subarray(0, 8));
    size += piece.length;
    if (size > 2 ** 23 && size < 50 * source.position) break;
  }
  return source;
}

/** Keeps a stream in a nameless temporary file, so that it can be read again. */
async function spool(stream: Readable, path: string, name: string): Promise<FileSource> {
  const copy = Draft.nameless(name);
  try {
    const sink = copy.begin();
    for await (const piece of stream) sink(piece);
    return await open(path, name, copy);
  } catch (error) {
    copy.close();
    throw error;
  }
}

/** A file or named pipe as a source. Gzip is unpacked. */
export async function fileSource(path: string, name = path): Promise<FileSource> {
  try {
    return await (fs.statSync(path).isFile() ? open(path, name) : spool(fs.createReadStream(path), path, name));
  } catch (error) {
    throw cannotRead(name, error);
  }
}

export async function stdinSource(): Promise<FileSource> {
  const name = "standard input";
  return spool(process.stdin, "-", name).catch((error) => Promise.reject(cannotRead(name, error)));
}

/** Paths as a command line gives them, where `-` is standard input. */
export function openSources(paths: readonly string[]): Promise<FileSource[]> {
  return Promise.all(paths.map((path) => (path === "-" ? stdinSource() : fileSource(path))));
}
