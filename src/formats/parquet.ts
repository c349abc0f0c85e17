import {
  type ColumnData,
  type ParquetParsers,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type SchemaTree,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { quote } from "../base/errors.ts";
import { DAY, Day, Instant } from "./cells.ts";
import { type Block, blocksOfColumns, decoding, type Grid, noRows, unreadable } from "./grid.ts";
import { LIMITS, pastLimit } from "./limits.ts";
import type { Cell, Source } from "./table.ts";

function isFlat({ children, element }: SchemaTree): boolean {
  return children.length === 0 && element.repetition_type !== "REPEATED" && element.converted_type !== "JSON";
}

/** Keeps days, local times and instants apart, so that they are written back as they came. */
function parsersFor({ element: { logical_type: type } }: SchemaTree): Partial<ParquetParsers> {
  const Time = type?.type === "TIMESTAMP" && type.isAdjustedToUTC ? Instant : Date;
  return {
    dateFromDays: (days) => new Day(days * DAY),
    timestampFromMilliseconds: (count) => new Time(Number(count)),
    timestampFromMicroseconds: (count) => new Time(Number(count / 1000n)),
    timestampFromNanoseconds: (count) => new Time(Number(count / 1_000_000n)),
  };
}

export async function openParquet(source: Source): Promise<Grid> {
  const { name } = source;
  const file = await source.bytes();
  const metadata = await decoding(name, "Parquet", () => parquetMetadataAsync(file));
  const fields = await decoding(name, "Parquet", () => parquetSchema(metadata).children);
  const flat = fields.filter(isFlat);
  const sizes = metadata.row_groups.map(({ num_rows }) => Number(num_rows));
  if (sizes.some((rows) => rows * flat.length > LIMITS.rowGroupCells)) {
    throw pastLimit(name, "a row group", LIMITS.rowGroupCells, "cells", "Write it with smaller row groups");
  }

  async function readColumn(field: SchemaTree, group: number): Promise<ArrayLike<Cell>> {
    const pages: ColumnData[] = [];
    // A file of one row group spares the library a search through all the others.
    const alone = { ...metadata, row_groups: [metadata.row_groups[group]], num_rows: BigInt(sizes[group]) };
    const request = { file, metadata: alone, columns: [field.element.name], compressors, parsers: parsersFor(field) };
    await decoding(name, "Parquet", () => parquetRead({ ...request, onChunk: (page) => pages.push(page) }));
    if (pages.reduce((rows, { columnData }) => rows + columnData.length, 0) !== sizes[group]) {
      throw unreadable(name, `column ${quote(field.element.name)} is damaged. Save or download the file again`);
    }
    if (pages.length === 1) return pages[0].columnData as ArrayLike<Cell>;
    const cells = new Array<Cell>(sizes[group]);
    for (const { columnData, rowStart } of pages)
      for (let i = 0; i < columnData.length; i++) cells[rowStart + i] = columnData[i];
    return cells;
  }

  async function readGroup(group: number): Promise<ArrayLike<Cell>[]> {
    const columns: ArrayLike<Cell>[] = [];
    for (const field of flat) columns.push(await readColumn(field, group));
    return columns;
  }

  const start = sizes.findIndex((rows) => rows > 0);
  if (start < 0 || flat.length === 0) throw noRows(name, true);
  // The first group is read for the sample, and handed on to the first reading.
  let kept: ArrayLike<Cell>[] | undefined = await readGroup(start);
  const [top] = blocksOfColumns(kept, 0);
  const [first] = blocksOfColumns(
    flat.map((_, column) => top.column(column)),
    0,
  );

  async function* blocks(): AsyncIterable<Block> {
    for (let group = start, before = 0; group < sizes.length; before += sizes[group++]) {
      const columns = kept ?? (await readGroup(group));
      kept = undefined;
      yield* blocksOfColumns(columns, before);
    }
  }

  const leftOut = fields
    .filter((field) => !isFlat(field))
    .map(({ element }) => ({ what: `column ${quote(element.name)}`, reason: "it is nested" }));
  return {
    format: "Parquet",
    header: flat.map(({ element }) => element.name),
    first,
    leftOut,
    dotIsDecimal: true,
    blocks,
  };
}
