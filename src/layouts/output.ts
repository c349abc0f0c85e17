import { type Issued, widthOf } from "../engine/chunk.ts";
import type { Cell, OutputColumn } from "../formats/table.ts";
import type { Rows } from "./dataset.ts";
import type { Intervals } from "./intervals.ts";

const KINDS = ["combined", "baseline"] as const;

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
  const first = issued[0] as Issued;
  const results = KINDS.map((name) => ({ name, values: first[name] }));
  const { levels, categories, actual } = headline;
  if (!levels && !categories) {
    const bounds = intervals ? intervalColumns(rows, issued[1] as Issued, intervals) : [];
    return [...rows.keys, { name: "actual", values: actual }, ...results, ...bounds];
  }
  const means = rows.parts[1] && !rows.parts[1].levels ? issued[1] : undefined;
  const width = widthOf(headline);
  const inner: readonly Cell[] = categories ?? Array.from(levels as Float64Array);
  const outcomes = categories ? Array.from(actual, (index) => categories[index] ?? "") : actual;
  return [
    ...rows.keys.map((key) => ({ ...key, values: repeated(key.values, width) })),
    { name: categories ? "category" : "quantile", values: Array.from(first.combined, (_, row) => inner[row % width]) },
    { name: "actual", values: repeated(outcomes, width) },
    ...results,
    ...(means ? KINDS.map((kind) => ({ name: `${kind}-mean`, values: repeated(means[kind], width) })) : []),
  ];
}

function intervalColumns({ length, parts }: Rows, issued: Issued, { levels, suffixes }: Intervals): OutputColumn[] {
  const given = parts[1]?.levels as Float64Array;
  return KINDS.flatMap((kind) =>
    suffixes.map((suffix, index) => {
      const k = given.indexOf(levels[index]);
      const values = new Float64Array(length).fill(Number.NaN);
      for (let row = 0; row < length && k >= 0; row++) values[row] = issued[kind][row * given.length + k];
      return { name: kind + suffix, values };
    }),
  );
}
