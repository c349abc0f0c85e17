import { quote, SafehedgeError } from "../base/errors.ts";
import { spell } from "./cells.ts";
import { type Stored, storer, typeOf } from "./column-types.ts";
import { joinRuns } from "./grid.ts";
import type { ColumnType, OutputColumn, TableWriter } from "./table.ts";

const CELLS_PER_GROUP = 250_000;

export interface TypedField {
  readonly name: string;
  readonly type: ColumnType;
}

export type StoredColumn = (Stored | null)[] | Float64Array;

/** A format that stores groups of rows by column. */
export interface GroupWriter {
  write(columns: readonly StoredColumn[]): void;
  end(): void;
}

/** Gathers rows into groups for Parquet or Arrow, and gives each column its type. */
export class TypedWriter implements TableWriter {
  private given: readonly Omit<OutputColumn, "values">[] = [];
  private held: OutputColumn["values"][][] = [];
  private rows = 0;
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
    for (const [column, { values }] of columns.entries()) this.held[column].push(values.slice());
    this.rows += columns[0].values.length;
    if (this.rows * columns.length >= CELLS_PER_GROUP) this.writeGroup();
  }

  end(): string[] {
    this.writeGroup().end();
    return [];
  }

  private writeGroup(): GroupWriter {
    const columns = this.held.map(joinRuns);
    if (!this.started) {
      const fields = this.given.map(({ name, type }, column) => ({
        name,
        type: writable(type ?? typeOf(columns[column])),
      }));
      this.started = { fields, writer: this.start(fields) };
    }
    const { fields, writer } = this.started;
    if (this.rows > 0) writer.write(fields.map((field, column) => this.stored(field, columns[column])));
    this.held = this.held.map(() => []);
    this.rows = 0;
    return writer;
  }

  private stored({ name, type }: TypedField, cells: OutputColumn["values"]): StoredColumn {
    if (type === "double" && cells instanceof Float64Array && !cells.includes(Number.NaN)) return cells;
    const store = storer(type);
    const stored = new Array<Stored | null>(cells.length);
    for (let row = 0; row < cells.length; row++) {
      const value = row > 0 && cells[row] === cells[row - 1] ? stored[row - 1] : store(cells[row]);
      if (value === undefined) {
        const kind = typeof type === "string" ? type : type.kind;
        const cause = `Column ${quote(name)} has the type ${kind}, in which ${this.format} cannot store ${quote(spell(cells[row]))}`;
        throw new SafehedgeError("output", { column: name, cause, remedies: [{ advice: "Write CSV or JSON Lines" }] });
      }
      stored[row] = value;
    }
    return stored;
  }
}

/** Parquet counts no time in seconds. */
function writable(type: ColumnType): ColumnType {
  return typeof type === "object" && type.kind === "timestamp" && type.unit === "s" ? { ...type, unit: "ms" } : type;
}
