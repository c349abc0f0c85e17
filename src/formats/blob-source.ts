import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { checkEncoding, isGzip } from "./bytes.ts";
import { decoding } from "./grid.ts";
import { checkUnpacked, LIMITS, pastLimit } from "./limits.ts";
import type { Source } from "./table.ts";

const PIECE = 65_536;

async function gunzip(name: string, blob: Blob): Promise<Blob> {
  const reader = blob.stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const pieces: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    checkUnpacked(name, size, blob.size, LIMITS.blobBytes);
    pieces.push(next.value);
  }
  return new Blob(pieces);
}

async function headOf(blob: Blob): Promise<Uint8Array> {
  return new Uint8Array(await blob.slice(0, 8).arrayBuffer());
}

/** A `File` or `Blob` as a source. It is held in memory whole. */
export async function blobSource(file: Blob, name = (file as File).name ?? "input"): Promise<Source> {
  if (file.size > LIMITS.blobBytes)
    throw pastLimit(name, "its size", LIMITS.blobBytes, "bytes", "Use the command line");
  const blob = isGzip(await headOf(file)) ? await decoding(name, "gzip", () => gunzip(name, file)) : file;
  const source = {
    name,
    size: blob.size,
    position: 0,
    head: await headOf(blob),
    async *text(encoding = "utf-8"): AsyncIterable<string> {
      const text = legacyHookDecode(await blob.arrayBuffer(), checkEncoding(encoding));
      for (let at = 0; at < text.length; at += PIECE) {
        source.position = (blob.size * at) / text.length;
        yield text.slice(at, at + PIECE);
      }
    },
    bytes: async () => ({
      byteLength: blob.size,
      slice: (start: number, end?: number) => blob.slice(start, end).arrayBuffer(),
    }),
  };
  return source;
}
