import { parquetWriteBuffer } from "hyparquet-writer";
import writeExcel from "write-excel-file/node";
import { blobSource } from "../../src/formats/blob-source.ts";
import { createWriter } from "../../src/formats/writers.ts";
import { combine } from "../../src/jobs/combine.ts";
import { Daily, layoutAfter } from "../../src/jobs/daily/daily.ts";
import { readState, stateLines } from "../../src/jobs/daily/state-format.ts";
import { openDataset } from "../../src/layouts/open-dataset.ts";

const blank = (cell) => cell === null || cell === undefined || Number.isNaN(cell);

/** Rows, the first being the header, as text. */
export function csv(rows, separator = ",") {
  const spell = (cell) =>
    blank(cell)
      ? ""
      : /["\n]/.test(cell) || String(cell).includes(separator)
        ? `"${String(cell).replaceAll('"', '""')}"`
        : cell;
  return `${rows.map((row) => row.map(spell).join(separator)).join("\n")}\n`;
}

const records = ([header, ...rows]) =>
  rows.map((row) => Object.fromEntries(header.map((name, i) => [name, blank(row[i]) ? null : row[i]])));

/** Each format's way to store rows. */
export const FORMATS = {
  csv,
  tsv: (rows) => csv(rows, "\t"),
  json: (rows) => JSON.stringify(records(rows), null, 1),
  jsonl: (rows) =>
    `${records(rows)
      .map((record) => JSON.stringify(record))
      .join("\n")}\n`,
  parquet([header, ...rows]) {
    const columnData = header.map((name, i) => {
      const data = rows.map((row) => (blank(row[i]) ? null : row[i]));
      const sample = data.find((cell) => cell !== null);
      return {
        name,
        data,
        type: sample instanceof Date ? "TIMESTAMP" : typeof sample === "string" ? "STRING" : "DOUBLE",
      };
    });
    return new Uint8Array(parquetWriteBuffer({ columnData, rowGroupSize: 7 }));
  },
  xlsx: (rows) =>
    writeExcel(
      rows.map((row) =>
        row.map((cell) => (blank(cell) ? null : cell instanceof Date ? { value: cell, format: "yyyy-mm-dd" } : cell)),
      ),
    ).toBuffer(),
};

export function sourcesOf(files) {
  const named = typeof files === "string" || files instanceof Uint8Array ? { "data.csv": files } : files;
  return Promise.all(Object.entries(named).map(([name, content]) => blobSource(new Blob([content]), name)));
}

function capture() {
  let text = "";
  return {
    open() {
      text = "";
      return createWriter("jsonl", (piece) => {
        text += piece;
      });
    },
    rows: () =>
      text
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
  };
}

export const readLines = (lines) => readState(Buffer.from(lines.join("\n")), "The state");

/** Runs the combine job in this process. `state` is null for a daily job's first run, and then its lines. */
export async function combineFiles(files, { layout = {}, state = undefined, rename = undefined, ...options } = {}) {
  const saved = state ? readLines(state) : undefined;
  const partial = state !== undefined;
  const input = await openDataset(await sourcesOf(files), {
    ...layout,
    loss: options.loss,
    ...(partial && layoutAfter(saved)),
  });
  const resume = partial ? new Daily(input, saved, { what: "The state", keepWeights: true, rename }) : undefined;
  const [out, weights] = [capture(), capture()];
  const summary = await combine({
    dataset: resume?.dataset ?? input,
    options,
    resume,
    out: out.open,
    weights: weights.open,
  });
  const rows = out.rows();
  return {
    summary,
    rows,
    weights: weights.rows(),
    combined: rows.map((row) => row.combined),
    state: resume && stateLines(resume.next).map((line) => Buffer.from(line).toString()),
  };
}

export const day = (index: number) => new Date(Date.UTC(2024, 0, 1 + index)).toISOString().slice(0, 10);
