import { quote, type Remedy, SafehedgeError } from "../base/errors.ts";
import { tidyName } from "../formats/cells.ts";
import type { ColumnKind, LeftOut, Table } from "../formats/table.ts";
import { plainName } from "./names.ts";

export function listed(names: readonly string[]): string {
  return names.slice(0, 15).map(quote).join(", ") + (names.length > 15 ? ", ..." : "");
}

/** A table's columns, each of which is taken for one role or left out with a reason. */
export class Header {
  readonly names: readonly string[];
  readonly plain: readonly string[];
  readonly leftOut: LeftOut[] = [];
  /** The columns that were left out for what they seem to be, and not because the user said so. */
  readonly unused: number[] = [];
  private readonly taken = new Set<number>();
  private spelled: Set<string> | undefined;

  constructor(
    readonly table: Table,
    /** Whether the input has other tables too. */
    readonly oneOfMany: boolean,
  ) {
    this.names = table.header;
    this.plain = table.header.map(plainName);
  }

  free(): number[] {
    return [...this.names.keys()].filter((column) => !this.taken.has(column));
  }

  is(column: number, ...kinds: ColumnKind[]): boolean {
    return kinds.includes(this.table.kinds[column]);
  }

  has(name: string): boolean {
    this.spelled ??= new Set(this.names);
    return this.spelled.has(name);
  }

  /** Whether a column is one of a run of letters, as `h` is beside `g`. Then it is an expert, whatever else `h` means. */
  isLettered(column: number): boolean {
    const name = this.names[column];
    const neighbours = [-1, 1].map((step) => String.fromCharCode(name.charCodeAt(0) + step));
    // R calls its row names X, and y is the outcome.
    return /^[a-z]$/i.test(name) && neighbours.some((letter) => !/y/i.test(letter) && this.has(letter));
  }

  /** The columns that a user's name means: spelled exactly or, failing that, in another case or with other spaces. */
  called(name: string): number[] {
    const all = [...this.names.keys()];
    const [tidy, plain] = [tidyName(name), plainName(name)];
    const exact = all.filter((column) => this.names[column] === tidy);
    return exact.length > 0 || plain === "" ? exact : all.filter((column) => this.plain[column] === plain);
  }

  /** The free column with the earliest of these plain names, if it passes the test. */
  first(names: readonly string[], test: (column: number) => boolean = () => true): number | undefined {
    const free = this.free().filter((column) => names.includes(this.plain[column]) && test(column));
    return free.sort((a, b) => names.indexOf(this.plain[a]) - names.indexOf(this.plain[b]))[0];
  }

  take<T extends number | undefined>(column: T): T {
    if (column === undefined) return column;
    if (this.taken.has(column))
      this.refuse(
        `column ${this.show(column)} was given two roles`,
        [{ advice: "Name it in one option only" }],
        column,
      );
    this.taken.add(column);
    return column;
  }

  /** Takes the column that an option names, if this table has it. */
  takeCalled(name: string | undefined): number | undefined {
    return this.take(name === undefined ? undefined : this.called(name)[0]);
  }

  leave(column: number, reason: string): void {
    if (!this.taken.has(column)) this.note(column, reason);
  }

  /** Lists a column as left out, even if it was taken. */
  note(column: number, reason: string): void {
    this.taken.add(column);
    this.leftOut.push({ what: `column ${this.show(column)}${this.oneOfMany ? ` of ${this.table.name}` : ""}`, reason });
  }

  show(column: number): string {
    return this.names[column] === "" ? `${column + 1} (unnamed)` : quote(this.names[column]);
  }

  /** The names of these columns, as options take them. */
  namesOf(columns: readonly number[]): string[] {
    return columns.map((column) => this.names[column]);
  }

  refuse(cause: string, remedies: readonly Remedy[], column?: number, place = this.table.name): never {
    throw new SafehedgeError("input", { place, column: this.names[column ?? -1], cause, remedies });
  }
}
