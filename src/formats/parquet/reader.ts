import { type FileMetaData, parquetMetadataAsync, parquetSchema, type SchemaTree } from "hyparquet";
import { type Block, blocksOfSlices, decoding, type Grid, nestedColumn } from "../grid.ts";
import { LIMITS, pastLimit } from "../limits.ts";
import type { ColumnType, Source } from "../table.ts";
import { ColumnChunk, type Field } from "./pages.ts";
import { typeOfElement } from "./schema.ts";

function isFlat({ children, element: { repetition_type, converted_type, logical_type } }: SchemaTree): boolean {
  const isDocument = /^(?:[JB]SON|INTERVAL|GEO)/.test(converted_type ?? logical_type?.type ?? "");
  return children.length === 0 && repetition_type !== "REPEATED" && !isDocument;
}

function leavesOf({ children }: SchemaTree): number {
  return children.length === 0 ? 1 : children.reduce((leaves, child) => leaves + leavesOf(child), 0);
}

async function notedTypes({ key_value_metadata: notes }: FileMetaData): Promise<Map<string, ColumnType | undefined>> {
  const schema = notes?.find(({ key }) => key === "ARROW:schema")?.value;
  return schema ? (await import("../arrow/schema.ts")).decodeSchema(schema) : new Map();
}

export async function openParquet(source: Source): Promise<Grid> {
  const { name } = source;
  const parquet = <T>(read: () => T): T => decoding(name, "Parquet", read);
  const file = await source.bytes();
  const metadata = await parquet(() => parquetMetadataAsync(file));
  const root = parquet(() => parquetSchema(metadata));
  const noted = await parquet(() => notedTypes(metadata));
  const fields: (Field & { leaf: number })[] = [];
  let leaf = 0;
  for (const child of root.children) {
    const { element } = child;
    if (isFlat(child))
      fields.push({ schemaPath: [root, child], type: typeOfElement(element, noted.get(element.name)), leaf });
    leaf += leavesOf(child);
  }
  if (metadata.row_groups.some(({ num_rows }) => Number(num_rows) * fields.length > LIMITS.rowGroupCells)) {
    throw pastLimit(name, "a row group", LIMITS.rowGroupCells, "cells", "Write it with smaller row groups");
  }

  async function readGroup({ columns, num_rows }: FileMetaData["row_groups"][number]): Promise<ColumnChunk[]> {
    const chunks: ColumnChunk[] = [];
    for (const field of fields) {
      const stored = columns[field.leaf].meta_data;
      if (!stored) throw new Error("a column is missing or encrypted");
      const start = Number(stored.dictionary_page_offset || stored.data_page_offset);
      const end = start + Number(stored.total_compressed_size);
      if (!(start >= 0 && start <= end && end <= file.byteLength)) throw new Error("a column lies outside the file");
      const bytes = await file.slice(start, end);
      chunks.push(new ColumnChunk(bytes, Number(num_rows), field, stored));
    }
    return chunks;
  }

  async function* blocks(): AsyncIterable<Block> {
    let before = 0;
    for (const group of metadata.row_groups) {
      const rows = Number(group.num_rows);
      if (rows === 0) continue;
      const chunks = await parquet(() => readGroup(group));
      yield* blocksOfSlices({ rows, columns: fields.length, before }, (column, from, to) =>
        parquet(() => chunks[column].slice(from, to)),
      );
      before += rows;
    }
  }

  return {
    format: "Parquet",
    header: fields.map(({ schemaPath }) => schemaPath[1].element.name ?? ""),
    types: fields.map(({ type }) => type),
    leftOut: root.children.filter((child) => !isFlat(child)).map(({ element }) => nestedColumn(element.name)),
    dotIsDecimal: true,
    blocks,
  };
}
