import type { Explained, Issued } from "../engine/chunk.ts";
import type { OutputColumn, TableWriter } from "../formats/table.ts";
import type { Dataset, Rows } from "../layouts/dataset.ts";
import type { Piece } from "./pieces.ts";

/** Where a job's rows go. A job that has to start again opens them again, and what it wrote before is void. */
export interface Destinations {
  out?(): Promise<TableWriter>;
  weights?(): Promise<TableWriter>;
  /** Sees each run of rows with what each part issued for it. */
  issued?(rows: Rows, issued: Piece["issued"]): void;
}

/** Ends the writers that were opened, and returns what the summary should mention, each thing once. */
export function endAll(writers: readonly (TableWriter | undefined)[]): string[] {
  return [...new Set(writers.flatMap((writer) => writer?.end() ?? []))];
}

/** An expert appeared after the header of the weights was written. */
export class NewExpert extends Error {}

/** Writes the combined forecasts and the weights, in input order. */
export class Results {
  private started = false;
  private readonly experts: ReadonlySet<string>;

  private constructor(
    private readonly dataset: Dataset,
    private readonly out: TableWriter | undefined,
    private readonly weights: TableWriter | undefined,
    private readonly issued: Destinations["issued"],
    private readonly hasOffset: boolean,
  ) {
    this.experts = new Set(dataset.describe().experts);
  }

  static async open(dataset: Dataset, { out, weights, issued }: Destinations, hasOffset: boolean): Promise<Results> {
    return new Results(dataset, await out?.(), await weights?.(), issued, hasOffset);
  }

  write(piece: Piece): void {
    const { rows } = piece;
    this.issued?.(rows, piece.issued);
    this.started = true;
    this.out?.write(without(this.dataset.output(rows, piece.issued), piece.leftOut));
    if (piece.issued[0]) this.weights?.write(without(this.weightColumns(piece), piece.leftOut));
  }

  /** Returns what the summary should mention. */
  end(): string[] {
    if (!this.started) this.writeHeaders();
    return endAll([this.out, this.weights]);
  }

  /** For an input of outcomes alone. */
  private writeHeaders(): void {
    const { series = [], cutoff, time } = this.dataset.describe().columns;
    const keys = [...series, cutoff, time].filter((name) => name !== undefined);
    const empty = (names: readonly string[]): OutputColumn[] => names.map((name) => ({ name, values: [] }));
    this.out?.write(empty([...keys, "actual", "combined", "baseline"]));
    this.weights?.write(empty([...keys, "offset"]));
  }

  private weightColumns({ rows: { keys, length }, chunks, issued }: Piece): OutputColumn[] {
    const names = chunks[0]?.experts ?? [];
    const { weights, offset } = (issued[0] as Issued).explained as Explained;
    const columns = new Map([...this.experts].map((name) => [name, new Float64Array(length).fill(Number.NaN)]));
    names.forEach((name, column) => {
      const values = columns.get(name);
      if (!values) throw new NewExpert();
      for (let row = 0; row < length; row++) values[row] = weights[row * names.length + column];
    });
    if (this.hasOffset)
      columns.set(columns.has("offset") ? "combined_offset" : "offset", offset as Float64Array<ArrayBuffer>);
    return [...keys, ...[...columns].map(([name, values]) => ({ name, values }))];
  }
}

/** Drops the rounds that are left out. A round may span several rows of output, one per level or category. */
function without(columns: OutputColumn[], leftOut: Uint8Array | undefined): OutputColumn[] {
  if (!leftOut?.includes(1)) return columns;
  return columns.map(({ name, values }) => {
    const span = values.length / leftOut.length;
    return { name, values: values.filter((_, row) => leftOut[Math.floor(row / span)] === 0) };
  });
}
