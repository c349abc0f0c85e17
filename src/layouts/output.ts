import { type Issued, widthOf } from "../engine/chunk.ts";
import type { Cell, OutputColumn } from "../formats/table.ts";
import type { Rows } from "./dataset.ts";
import type { Intervals } from "./intervals.ts";

/** Each cell `times` times over, for rounds that span several rows. */
export function repeated(values: OutputColumn["values"], times: number): Cell[] {
  return Array.from({ length: values.length * times }, (_, row) => values[Math.floor(row / times)]);
}

/** The columns of `--out`: one row for a point with any intervals beside it, else one for each level or category. */
export function outputColumns(
  rows: Rows,
  issued: readonly (Issued | undefined)[],
  intervals: Intervals | undefined,
): OutputColumn[] {
  const [headline] = rows.parts as NonNullable<Rows["parts"][number]>[];
  const { combined, baseline } = issued[0] as Issued;
  const results = [
    { name: "combined", values: combined },
    { name: "baseline", values: baseline },
  ];
  const { levels, categories, actual } = headline;
  if (!levels && !categories) {
    const bounds = intervals ? intervalColumns(rows, issued[1] as Issued, intervals) : [];
    return [...rows.keys, { name: "actual", values: actual }, ...results, ...bounds];
  }
  const width = widthOf(headline);
  const inner: readonly Cell[] = categories ?? Array.from(levels as Float64Array);
  const outcomes = categories ? Array.from(actual, (index) => categories[index] ?? "") : actual;
  return [
    ...rows.keys.map(({ name, values }) => ({ name, values: repeated(values, width) })),
    { name: categories ? "category" : "quantile", values: Array.from(combined, (_, row) => inner[row % width]) },
    { name: "actual", values: repeated(outcomes, width) },
    ...results,
  ];
}

function intervalColumns({ length, parts }: Rows, issued: Issued, { levels, suffixes }: Intervals): OutputColumn[] {
  const given = parts[1]?.levels as Float64Array;
  return (["combined", "baseline"] as const).flatMap((kind) =>
    suffixes.map((suffix, index) => {
      const k = given.indexOf(levels[index]);
      const values = new Float64Array(length).fill(Number.NaN);
      for (let row = 0; row < length && k >= 0; row++) values[row] = issued[kind][row * given.length + k];
      return { name: kind + suffix, values };
    }),
  );
}
