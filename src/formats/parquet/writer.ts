import { ByteWriter, ParquetWriter } from "hyparquet-writer";
import { encodeSchema } from "../arrow/schema.ts";
import type { Sink, TableWriter } from "../table.ts";
import { TypedWriter } from "../typed-writer.ts";
import { storageOf } from "./schema.ts";

/** Forecasts seldom repeat and hardly compress, so no time is spent on trying. */
const AS_THEY_ARE = { encoding: "PLAIN", codec: "UNCOMPRESSED", statistics: false } as const;

export function parquetWriter(sink: Sink): TableWriter {
  return new TypedWriter("Parquet", (fields) => {
    const bytes = new ByteWriter();
    const flush = (): void => {
      sink(bytes.getBytes().slice());
      bytes.index = 0;
    };
    const writer = new ParquetWriter({
      writer: bytes,
      schema: [
        { name: "root", num_children: fields.length },
        ...fields.map(({ name, type }) => ({ name, repetition_type: "OPTIONAL" as const, ...storageOf(type) })),
      ],
      kvMetadata: [{ key: "ARROW:schema", value: encodeSchema(fields) }],
    });
    return {
      write(columns) {
        const columnData = columns.map((data, column) => ({
          name: fields[column].name,
          data,
          ...(fields[column].type === "double" && AS_THEY_ARE),
        }));
        writer.write({ columnData, rowGroupSize: columns[0].length });
        flush();
      },
      end() {
        writer.finish();
        flush();
      },
    };
  });
}
