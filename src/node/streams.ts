import * as fs from "node:fs";
import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";

export function isStandardOutput(path: unknown): boolean {
  return path === "-" || path === "/dev/stdout";
}

/** Resolves once standard output or error has taken all of a piece, and rejects if it cannot. */
export async function writeStandard(stream: Writable & { fd: number }, piece: string | Uint8Array): Promise<void> {
  // To a file, Node's own stream takes a write that a full disk cut short for a whole one.
  if (fs.fstatSync(stream.fd).isFile()) return fs.writeFileSync(stream.fd, piece);
  await new Promise<void>((resolve, reject) => {
    stream.once("error", reject);
    stream.write(piece, (error) => {
      if (error) return reject(error);
      stream.off("error", reject);
      resolve();
    });
  });
}

/** Sends content to standard output, a pipe or a device. */
export async function send(content: Iterable<Uint8Array>, path: string): Promise<void> {
  if (!isStandardOutput(path)) return pipeline(content, fs.createWriteStream(path));
  for (const piece of content) await writeStandard(process.stdout, piece);
}
