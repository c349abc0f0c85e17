import { quote, SafehedgeError } from "../base/errors.ts";
import { spell } from "./cells.ts";
import { type Stored, storer, typeOf } from "./column-types.ts";
import type { Cell, ColumnType, OutputColumn, TableWriter } from "./table.ts";

const CELLS_PER_GROUP = 500_000;

export interface TypedField {
  readonly name: string;
  readonly type: ColumnType;
}

/** A format that stores groups of rows by column. */
export interface GroupWriter {
  write(columns: readonly (Stored | null)[][]): void;
  end(): void;
}

/** Gathers rows into groups for Parquet or Arrow, and gives each column its type. */
export class TypedWriter implements TableWriter {
  private given: readonly Omit<OutputColumn, "values">[] = [];
  private held: Cell[][] = [];
  private started: { fields: TypedField[]; writer: GroupWriter } | undefined;

  constructor(
    private readonly format: string,
    private readonly start: (fields: readonly TypedField[]) => GroupWriter,
  ) {}

  write(columns: readonly OutputColumn[]): void {
    if (this.given.length === 0) {
      this.given = columns.map(({ name, type }) => ({ name: name || "index", type }));
      this.held = columns.map(() => []);
    }
    columns.forEach(({ values }, column) => {
      const held = this.held[column];
      for (let row = 0; row < values.length; row++) held.push(values[row]);
    });
    if (this.held[0].length * columns.length >= CELLS_PER_GROUP) this.writeGroup();
  }

  end(): string[] {
    this.writeGroup().end();
    return [];
  }

  private writeGroup(): GroupWriter {
    if (!this.started) {
      const fields = this.given.map(({ name, type }, column) => ({
        name,
        type: writable(type ?? typeOf(this.held[column])),
      }));
      this.started = { fields, writer: this.start(fields) };
    }
    const { fields, writer } = this.started;
    if (this.held[0]?.length > 0) writer.write(fields.map((field, column) => this.stored(field, this.held[column])));
    this.held = this.held.map(() => []);
    return writer;
  }

  private stored({ name, type }: TypedField, cells: readonly Cell[]): (Stored | null)[] {
    const store = storer(type);
    let latest: Stored | null | undefined;
    return cells.map((cell, row) => {
      if (row === 0 || cell !== cells[row - 1]) latest = store(cell);
      if (latest !== undefined) return latest;
      const kind = typeof type === "string" ? type : type.kind;
      throw new SafehedgeError("output", {
        column: name,
        cause: `Column ${quote(name)} has the type ${kind}, in which ${this.format} cannot store ${quote(spell(cell))}`,
        remedies: [{ advice: "Write CSV or JSON Lines" }],
      });
    });
  }
}

/** Parquet counts no time in seconds. */
function writable(type: ColumnType): ColumnType {
  return typeof type === "object" && type.kind === "timestamp" && type.unit === "s" ? { ...type, unit: "ms" } : type;
}
