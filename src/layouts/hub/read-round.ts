import { quote } from "../../base/errors.ts";
import { openTable } from "../../formats/open-table.ts";
import type { FormatOptions, Source, TableDescription } from "../../formats/table.ts";
import type { Catalogue, RoundFiles } from "./catalogue.ts";
import { causeOf } from "./files.ts";
import { LineReader, type Submitter } from "./line-reader.ts";
import { inFormOf, type Omission, RoundPivot } from "./round-pivot.ts";
import type { Shares } from "./shares.ts";
import { Tally } from "./tally.ts";
import type { ForecastTask } from "./tasks.ts";

const HEADERS_COMPARED = 5;
/** The columns of model output that are not task ids. Some teams add the last. */
const OUTPUT_COLUMNS = ["output_type", "output_type_id", "value", "model_id"];

/** What is the same in reading every round of a hub. */
export interface RoundReading extends Pick<Catalogue, "experts" | "models"> {
  readonly format: FormatOptions;
  readonly minTeams: number;
  readonly shares?: Shares;
}

/** A round's forecasts, and how its files were read. */
export interface HubRound {
  /** Its task ids. */
  readonly names: readonly string[];
  readonly tasks: readonly ForecastTask[];
  readonly files: readonly TableDescription[];
  readonly tally: Tally;
}

function isTaskId(name: string): boolean {
  return name !== "" && !OUTPUT_COLUMNS.includes(name);
}

/** Without a configuration, the task ids are the columns that at least half of a round's first files have. */
async function usualColumns(sources: readonly Source[], options: FormatOptions): Promise<string[]> {
  const headers: (readonly string[])[] = [];
  for (const source of sources) {
    // A file that cannot be opened is reported when its turn comes.
    const table = await openTable(source, options).catch(() => undefined);
    if (table && headers.push(table.header) === HEADERS_COMPARED) break;
  }
  const names = new Set(headers.flat().filter(isTaskId));
  return [...names].filter((name) => 2 * headers.filter((header) => header.includes(name)).length >= headers.length);
}

/** Reads every model's file for a round. One team's broken file is left out and listed, and stops nobody else. */
export async function readRound(round: RoundFiles, reading: RoundReading): Promise<HubRound> {
  const { experts, models, format, minTeams, shares } = reading;
  const names = round.rules?.columns ?? (await usualColumns([...round.files.values()], format));
  const reader = new LineReader(round, names, shares);
  const [ours, theirs] = [0, 1].map(() => new RoundPivot(shares?.categories ?? []));
  const tally = new Tally();
  const files: TableDescription[] = [];
  const readFile = async (model: string, source: Source, submitter: Submitter, counts: Tally): Promise<void> => {
    const withdraw = submitter.pivot.checkpoint();
    try {
      const table = await openTable(source, format);
      for (const [reason, { count, place }] of await reader.read(table, submitter))
        counts.add(count, "row", reason, [model], place);
      for (const name of table.header.filter((name) => isTaskId(name) && !names.includes(name)))
        counts.add(1, "column", "not a task id", [model], `${source.name}, column ${quote(name)}`);
      files.push(table.describe());
    } catch (error) {
      tally.add(1, "file", "it cannot be read", [model], `${source.name}: ${causeOf(error, source)}`);
      withdraw();
    }
  };
  for (const [model, source] of round.files) {
    const submitter = { pivot: ours, expert: experts.indexOf(model), targets: models.experts.get(model) };
    await readFile(model, source, submitter, tally);
  }
  // The published ensemble is only compared with, so its rows are not counted as left out.
  if (round.published)
    await readFile(models.published as string, round.published, { pivot: theirs, expert: 0 }, new Tally());

  const placeOf = (row: number, model: string): string =>
    `${round.files.get(model)?.name}, task ${[...reader.tasks[row].ids.values()].join(" ")}`;
  const omit: Omission = (row, expert, count, unit, reason) =>
    tally.add(count, unit, reason, [experts[expert]], placeOf(row, experts[expert]));
  const tasks = reader.tasks.flatMap((task, row): ForecastTask[] => {
    const forecasts = ours.row(row, task, omit);
    const [first] = forecasts.experts;
    if (first === undefined) return [];
    if (forecasts.experts.length >= minTeams)
      return [
        {
          ...task,
          forecasts,
          published:
            round.published &&
            inFormOf(
              forecasts,
              theirs.row(row, task, () => {}),
            ),
        },
      ];
    tally.add(1, "task", `fewer than ${minTeams} teams forecast it`, [], placeOf(row, experts[first]));
    return [];
  });
  return { names, tasks, files, tally };
}
