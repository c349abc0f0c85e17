import * as arrow from "@uwdata/flechette";
import { getCompressionCodec, setCompressionCodec } from "@uwdata/flechette/src/compression.js";
import { decodeIPC } from "@uwdata/flechette/src/decode/decode-ipc.js";
import { createTable } from "@uwdata/flechette/src/decode/table-from-ipc.js";
import { decompressZstd } from "hyparquet-compressors";
import { DAY } from "../cells.ts";
import { cellMaker, cellsOfStored, type Stored } from "../column-types.ts";
import { type Block, blocksOfSlices, decoding, type Grid, nestedColumn } from "../grid.ts";
import { LIMITS, pastLimit } from "../limits.ts";
import type { ColumnType, Source } from "../table.ts";
import { decompressLz4Frame } from "./lz4.ts";
import { typeOfField } from "./schema.ts";

/** Values come as they are stored, so that none is rounded. */
const EXACT = { useBigInt: true, useBigIntTimestamp: true, useDecimalInt: true };

function readTable(name: string, bytes: Uint8Array, checkSize: (bytes: number) => void): arrow.Table {
  const textAt = (from: number, to?: number): string => String.fromCharCode(...bytes.subarray(from, to));
  let unpacked = 0;
  const codecs = [
    [arrow.CompressionType.LZ4_FRAME, decompressLz4Frame],
    [arrow.CompressionType.ZSTD, (packed: Uint8Array) => decompressZstd(packed)],
  ] as const;
  for (const [type, decompress] of codecs) {
    const decode = (packed: Uint8Array, length = 0): Uint8Array => {
      unpacked += length;
      checkSize(unpacked);
      const plain = decompress(packed, length);
      // Numbers are read in place, so they must be aligned.
      return plain.byteOffset % 8 === 0 ? plain : plain.slice();
    };
    // The registry is shared with whatever else the program uses the library for.
    setCompressionCodec(type, { ...(getCompressionCodec(type) as arrow.Codec), decode });
  }
  return decoding(name, "Arrow", () => {
    const isFile = textAt(0, 6) === "ARROW1";
    const isWhole = isFile ? textAt(-6) === "ARROW1" : textAt(-4) === "\0\0\0\0";
    if (!isWhole) throw new Error("its end is missing");
    const messages = decodeIPC(bytes);
    // In a file, dictionaries may follow the rows that use them, as those of polars do. The library expects them first.
    return createTable(isFile ? { ...messages, dictsBeforeRecord: undefined } : messages, EXACT);
  });
}

/** An Arrow IPC file (Feather version 2) or stream. */
export async function openArrow(source: Source): Promise<Grid> {
  const { name } = source;
  const checkSize = (bytes: number): void => {
    if (bytes > LIMITS.arrowBytes)
      throw pastLimit(name, "its unpacked size", LIMITS.arrowBytes, "bytes", "Save it as Parquet");
  };
  const file = await source.bytes();
  checkSize(file.byteLength);
  const table = readTable(name, new Uint8Array(await file.slice(0)), checkSize);
  const fields = decoding(name, "Arrow", () =>
    table.schema.fields.map((field, index) => ({
      name: field.name ?? "",
      type: typeOfField(field),
      batches: table.getChildAt(index).data,
    })),
  );
  const flat = fields.filter(({ type }) => type !== undefined);
  const makers = flat.map(({ type }) => makerOf(type));

  function* blocks(): Generator<Block> {
    let before = 0;
    for (const [index, { length: rows }] of flat[0].batches.entries()) {
      yield* blocksOfSlices({ rows, columns: flat.length, before }, (column, from, to) =>
        decoding(name, "Arrow", () => {
          const batch = flat[column].batches[index];
          const stored = batch.slice(from, to) as ArrayLike<Stored | null>;
          if (batch.length !== rows || stored.length !== to - from || stored[to - from - 1] === undefined)
            throw new Error("its columns differ in length");
          return cellsOfStored(stored, makers[column]);
        }),
      );
      before += rows;
    }
  }

  return {
    format: "Arrow",
    header: flat.map((field) => field.name),
    types: flat.map(({ type }) => type),
    leftOut: fields.filter(({ type }) => type === undefined).map((field) => nestedColumn(field.name)),
    dotIsDecimal: true,
    blocks,
  };
}

function makerOf(type: ColumnType | undefined): ReturnType<typeof cellMaker> {
  const make = cellMaker(type);
  // The library gives a date in milliseconds.
  return make && type === "date" ? (time) => make(Math.floor(Number(time) / DAY)) : make;
}
