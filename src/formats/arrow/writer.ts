import * as arrow from "@uwdata/flechette";
import { DAY } from "../cells.ts";
import type { ColumnType, Sink, TableWriter } from "../table.ts";
import { type StoredColumn, TypedWriter } from "../typed-writer.ts";
import { arrowFields, arrowTable } from "./schema.ts";

/** An uncompressed Arrow IPC file. The library writes a file in one go, so groups wait in their packed form. */
export function arrowWriter(sink: Sink): TableWriter {
  return new TypedWriter("Arrow", (typed) => {
    const fields = arrowFields(typed);
    const batches = fields.map((): arrow.Batch<unknown>[] => []);
    const dictionaries = arrow.dictionaryContext();
    return {
      write(columns) {
        for (const [column, stored] of columns.entries())
          batches[column].push(...pack(stored, typed[column].type, fields[column].type, dictionaries).data);
      },
      end() {
        const columns = fields.map(({ type }, column) => new arrow.Column(batches[column], type));
        const output = { write: sink, pad: (length: number) => sink(new Uint8Array(length)), finish: () => null };
        arrow.tableToIPC(arrowTable(fields, columns), { format: "file", sink: output });
      },
    };
  });
}

function pack(
  stored: StoredColumn,
  ours: ColumnType,
  type: arrow.DataType,
  dictionaries: ReturnType<typeof arrow.dictionaryContext>,
): arrow.Column<unknown> {
  if (stored instanceof Float64Array) return arrow.columnFromArray(stored);
  // The library takes a date in milliseconds.
  if (ours === "date")
    return arrow.columnFromArray(
      stored.map((days) => days && DAY * Number(days)),
      type,
    );
  if (ours !== "text") return arrow.columnFromArray(stored, type, {}, dictionaries);
  // Text is laid out as bytes are. The library would encode a key again in each row.
  const encoder = new TextEncoder();
  const distinct = new Map(
    [...new Set(stored)].map((text) => [text, text === null ? null : encoder.encode(text as string)]),
  );
  return arrow.columnFromArray(
    stored.map((text) => distinct.get(text)),
    arrow.binary(),
  );
}
