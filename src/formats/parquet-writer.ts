import { ByteWriter, ParquetWriter, type SchemaElement } from "hyparquet-writer";
import { quote, SafehedgeError } from "../base/errors.ts";
import { DAY, Day, Instant, spell } from "./cells.ts";
import type { Cell, OutputColumn, Sink, TableWriter } from "./table.ts";

const CELLS_PER_GROUP = 500_000;

interface Storage {
  readonly type: Omit<SchemaElement, "name">;
  store(cell: Cell): unknown;
}

/** A column is stored as its cells came: text as text, days as days. One that mixes kinds becomes text. */
function storageFor(cells: readonly Cell[]): Storage {
  const all = (test: (cell: Cell) => boolean): boolean => cells.every((cell) => cell === null || test(cell));
  if (all((cell) => typeof cell === "number")) return { type: { type: "DOUBLE" }, store: Number };
  if (all((cell) => typeof cell === "bigint")) return { type: { type: "INT64" }, store: (cell) => cell };
  if (all((cell) => cell instanceof Day)) {
    return { type: { type: "INT32", converted_type: "DATE" }, store: (cell) => Number(cell) / DAY };
  }
  if (all((cell) => cell instanceof Date)) {
    const logical_type = {
      type: "TIMESTAMP",
      unit: "MILLIS",
      isAdjustedToUTC: all((cell) => cell instanceof Instant),
    } as const;
    return { type: { type: "INT64", logical_type }, store: (cell) => cell };
  }
  return { type: { type: "BYTE_ARRAY", converted_type: "UTF8" }, store: spell };
}

export class ParquetTableWriter implements TableWriter {
  private readonly bytes = new ByteWriter();
  private writer: ParquetWriter | undefined;
  private names: string[] = [];
  private storages: Storage[] = [];
  private held: Cell[][] = [];

  constructor(private readonly sink: Sink) {}

  write(columns: readonly OutputColumn[]): void {
    if (this.names.length === 0) {
      this.names = columns.map(({ name }) => name || "index");
      this.held = columns.map(() => []);
    }
    columns.forEach(({ values }, column) => {
      for (const cell of values) this.held[column].push(Number.isNaN(cell) ? null : cell);
    });
    if (this.held[0].length * columns.length >= CELLS_PER_GROUP) this.writeGroup();
  }

  end(): string[] {
    this.writeGroup().finish();
    this.flush();
    return [];
  }

  private writeGroup(): ParquetWriter {
    this.writer ??= this.start();
    const columnData = this.held.map((cells, column) => {
      const { store } = this.storages[column];
      const data = cells.map((cell) => {
        const stored = cell === null ? null : store(cell);
        if (Number.isNaN(stored)) throw mixedKinds(this.names[column], cell);
        return stored;
      });
      return { name: this.names[column], data };
    });
    if (columnData[0]?.data.length > 0) this.writer.write({ columnData, rowGroupSize: CELLS_PER_GROUP });
    this.held = this.held.map(() => []);
    this.flush();
    return this.writer;
  }

  private start(): ParquetWriter {
    this.storages = this.held.map(storageFor);
    const fields = this.names.map((name, column) => ({
      name,
      repetition_type: "OPTIONAL" as const,
      ...this.storages[column].type,
    }));
    return new ParquetWriter({
      writer: this.bytes,
      schema: [{ name: "root", num_children: fields.length }, ...fields],
    });
  }

  private flush(): void {
    this.sink(this.bytes.getBytes().slice());
    this.bytes.index = 0;
  }
}

function mixedKinds(name: string, cell: Cell): SafehedgeError {
  const cause = `Column ${quote(name)} holds ${quote(spell(cell))} among cells of another type, which Parquet cannot store`;
  return new SafehedgeError("output", `${cause}. Write CSV or JSON Lines.`);
}
