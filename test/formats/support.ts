import { readFileSync } from "node:fs";
import { blobSource } from "../../src/formats/blob-source.ts";
import { openTable } from "../../src/formats/open-table.ts";
import { createWriter } from "../../src/formats/writers.ts";

export const fixture = (name) => readFileSync(`test/fixtures/formats/${name}`);
export const sourceOf = (content, name = "data") => blobSource(new Blob([content]), name);
export const tableOf = async (content, options = {}) => openTable(await sourceOf(content), options);

/** What `read` gives for each batch, end to end. */
export async function gather(table, read, needs = {}) {
  const all = [];
  for await (const batch of table.batches({ numbers: [], times: [], ...needs })) all.push(...read(batch));
  return all;
}

export async function textsOf(table) {
  const columns = {};
  for (const [column, name] of table.header.entries())
    columns[name] = await gather(table, (batch) => batch.text(column));
  return columns;
}

export function numbersOf(table, column) {
  const read = (batch) => {
    const values = new Float64Array(batch.length);
    batch.numbers(column, values, 0, 1);
    return values;
  };
  return gather(table, read, { numbers: [column] });
}

export const timesOf = (table, column) => gather(table, (batch) => batch.times(column), { times: [column] });

export async function written(format, ...runs) {
  const pieces = [];
  const writer = await createWriter(format, (piece) => pieces.push(piece));
  for (const columns of runs) writer.write(columns);
  writer.end();
  return new Uint8Array(await new Blob(pieces).arrayBuffer());
}
