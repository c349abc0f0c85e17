import { decompressBlock } from "lz4js";

const MAGIC = 0x184d2204;
const FLAGS = { dictionary: 1, contentSize: 8, blockChecksums: 16 };

/** Unpacks an LZ4 frame. The library's own reader of frames misplaces the checksums that polars puts after each block. */
export function decompressLz4Frame(frame: Uint8Array, length: number): Uint8Array {
  const view = new DataView(frame.buffer, frame.byteOffset, frame.length);
  if (view.getUint32(0, true) !== MAGIC) throw new Error("no LZ4 frame");
  const bytesFor = (flag: number, bytes: number): number => (frame[4] & flag ? bytes : 0);
  const unpacked = new Uint8Array(length);
  let filled = 0;
  let at = 7 + bytesFor(FLAGS.contentSize, 8) + bytesFor(FLAGS.dictionary, 4);
  for (let word = view.getInt32(at, true); word !== 0; word = view.getInt32(at, true)) {
    // The top bit marks a block that is stored as it is.
    const block = frame.subarray(at + 4, at + 4 + (word & 0x7fffffff));
    if (word < 0) unpacked.set(block, filled);
    filled = word < 0 ? filled + block.length : decompressBlock(block, unpacked, 0, block.length, filled);
    at += 4 + block.length + bytesFor(FLAGS.blockChecksums, 4);
  }
  if (filled !== length) throw new Error("an LZ4 frame has the wrong length");
  return unpacked;
}
