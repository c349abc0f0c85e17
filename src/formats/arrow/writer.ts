import * as arrow from "@uwdata/flechette";
import { DAY } from "../cells.ts";
import type { Sink, TableWriter } from "../table.ts";
import { TypedWriter } from "../typed-writer.ts";
import { arrowFields, arrowTable } from "./schema.ts";

/** An uncompressed Arrow IPC file. The library writes a file in one go, so groups wait in their packed form. */
export function arrowWriter(sink: Sink): TableWriter {
  return new TypedWriter("Arrow", (typed) => {
    const fields = arrowFields(typed);
    const batches = fields.map((): arrow.Batch<unknown>[] => []);
    const dictionaries = arrow.dictionaryContext();
    return {
      write(columns) {
        columns.forEach((stored, column) => {
          // The library takes a date in milliseconds.
          const values = typed[column].type === "date" ? stored.map((days) => days && DAY * Number(days)) : stored;
          batches[column].push(...arrow.columnFromArray(values, fields[column].type, {}, dictionaries).data);
        });
      },
      end() {
        const columns = fields.map(({ type }, column) => new arrow.Column(batches[column], type));
        const output = { write: sink, pad: (length: number) => sink(new Uint8Array(length)), finish: () => null };
        arrow.tableToIPC(arrowTable(fields, columns), { format: "file", sink: output });
      },
    };
  });
}
