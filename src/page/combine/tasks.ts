import { combiningOptions } from "../../api/options.ts";
import { type Problem, SafehedgeError } from "../../base/errors.ts";
import { counted } from "../../base/text.ts";
import { blobSource } from "../../formats/blob-source.ts";
import { openTable } from "../../formats/open-table.ts";
import { shareRead } from "../../formats/share-read.ts";
import type { Source, TableWriter } from "../../formats/table.ts";
import { createWriter } from "../../formats/writers.ts";
import { type CombineJob, combine } from "../../jobs/combine.ts";
import { Recording } from "../../jobs/history/recorder.ts";
import type { Summary } from "../../jobs/summary.ts";
import type { Reading } from "../../layouts/dataset.ts";
import { openDataset } from "../../layouts/open-dataset.ts";
import { combineReport } from "../../report/combine-report.ts";
import type { Report } from "../../report/report.ts";
import type { Tell } from "../messages.ts";
import { commandOf, type Request } from "./request.ts";

const PREVIEW_ROWS = 4;
/** Reading this far is enough to confirm the columns. */
const INSPECTED_ROUNDS = 20_000;

/** A first look at the files. Their columns are known even when the layout is refused, so that they can be named. */
export interface Inspection {
  readonly header: readonly string[];
  readonly columns: readonly string[];
  readonly preview: readonly (readonly string[])[];
  readonly reading?: Reading;
  readonly problems?: readonly Problem[];
}

export interface Combined {
  readonly summary: Summary;
  readonly report: Report;
  readonly forecasts: Blob;
}

function sourcesOf({ files }: Request): Promise<Source[]> {
  return Promise.all(files.map((file) => blobSource(file)));
}

export async function inspectFiles(request: Request, tell: Tell): Promise<Inspection> {
  tell("Reading");
  const sources = await sourcesOf(request);
  const tables = await Promise.all(sources.map((source) => openTable(source, request.options)));
  const [{ header, sample }] = tables;
  const found = {
    header,
    columns: [...new Set(tables.flatMap((table) => table.header))].filter((name) => name !== ""),
    preview: sample[0].slice(0, PREVIEW_ROWS).map((_, row) => sample.map((column) => column[row])),
  };
  try {
    const dataset = await openDataset(sources, request.options);
    let rounds = 0;
    for await (const { length } of dataset.rows()) {
      rounds += length;
      if (rounds > INSPECTED_ROUNDS) break;
    }
    return { ...found, reading: dataset.describe() };
  } catch (error) {
    if (error instanceof SafehedgeError) return { ...found, problems: error.problems };
    throw error;
  }
}

/** A CSV file in memory. A job that starts again opens it again, which empties it. */
class CsvFile {
  private pieces: BlobPart[] = [];

  readonly open = (): Promise<TableWriter> => {
    this.pieces = [];
    return createWriter("csv", (piece) => this.pieces.push(piece as BlobPart));
  };

  blob(): Blob {
    return new Blob(this.pieces, { type: "text/csv" });
  }
}

async function run(request: Request, tell: Tell, wanted: Pick<CombineJob, "out" | "weights" | "watch">) {
  const sources = await sourcesOf(request);
  const dataset = await openDataset(sources, request.options);
  const progress = (stage: string, rounds: number): void =>
    tell(`${stage}: ${counted(rounds, "round")}`, shareRead(sources));
  return combine({ dataset, options: combiningOptions(request.options), progress, ...wanted });
}

export async function combineFiles(request: Request, tell: Tell): Promise<Combined> {
  const out = new CsvFile();
  const recording = new Recording();
  const summary = await run(request, tell, { out: out.open, watch: recording.watch });
  return { summary, report: combineReport(summary, recording, commandOf(request)), forecasts: out.blob() };
}

/** The weights are as large as the input, so they are made only when someone asks. */
export async function weighFiles(request: Request, tell: Tell): Promise<Blob> {
  const weights = new CsvFile();
  await run(request, tell, { weights: weights.open });
  return weights.blob();
}
