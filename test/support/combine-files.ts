import Papa from "papaparse";
import { blobSource } from "../../src/formats/blob-source.ts";
import { createWriter } from "../../src/formats/writers.ts";
import { combine } from "../../src/jobs/combine.ts";
import { openHub } from "../../src/layouts/hub/open-hub.ts";
import { openDataset } from "../../src/layouts/open-dataset.ts";

export const recordsOf = (csv) => Papa.parse(csv, { header: true, skipEmptyLines: true }).data;
export const csvOf = (records, columns = undefined) => `${Papa.unparse(records, { columns, newline: "\n" })}\n`;
export const sourceOf = (content, name) => blobSource(new Blob([content]), name);

/** Columns as the content of a file. */
export async function contentOf(columns, format) {
  const pieces = [];
  const writer = await createWriter(format, (piece) => pieces.push(piece));
  writer.write(columns);
  writer.end();
  return new Blob(pieces);
}

async function run(dataset, options, issued = undefined) {
  let csv = "";
  const out = () => {
    csv = "";
    return createWriter("csv", (piece) => {
      csv += piece;
    });
  };
  const summary = await combine({ dataset, options, out, issued });
  const leftOut = summary.reading.leftOut.map(({ what, reason }) => `${what}: ${reason}`);
  return { summary, leftOut, notes: summary.reading.notes.join("\n"), out: recordsOf(csv) };
}

/** What `safehedge combine` makes of one CSV file. */
export async function combineCsv(csv, options = {}) {
  return run(await openDataset([await sourceOf(csv, "input.csv")], { loss: options.loss }), options);
}

/** Opens a hub that is given as contents by path. */
export async function openContents(contents, hubOptions = {}) {
  const files = new Map();
  for (const [path, content] of contents) files.set(path, await sourceOf(content, path));
  return openHub(files, hubOptions);
}

/** What `safehedge combine` makes of such a hub. */
export async function combineHub(contents, hubOptions = {}, options = {}) {
  const hub = await openContents(contents, hubOptions);
  const result = await run(hub, options, (rows, issued) => hub.submission.take(rows, issued));
  const file = await contentOf(hub.submission.columns(), hub.submission.format);
  const submitted = hub.submission.format === "csv" ? recordsOf(await file.text()) : [];
  return { ...result, name: hub.submission.name, file, submitted };
}
