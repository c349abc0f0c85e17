import { quote } from "../../base/errors.ts";
import { refuseOption } from "../../engine/arguments.ts";
import type { Issued } from "../../engine/chunk.ts";
import type { FormatOptions, LeftOut, TableDescription } from "../../formats/table.ts";
import { type Dataset, HUB_LAYOUT, type LayoutOptions, type Part, type Reading } from "../dataset.ts";
import { catalogue, nothingToCombine, type RoundFiles } from "./catalogue.ts";
import { type HubConfig, readConfig } from "./config.ts";
import { type Entry, entriesOf } from "./entries.ts";
import type { HubFiles } from "./files.ts";
import { metadataPath } from "./models.ts";
import { Outcomes } from "./outcomes.ts";
import { OUTPUT_TYPES } from "./output-types.ts";
import { readRound } from "./read-round.ts";
import { unmetRequirements } from "./requirements.ts";
import { type HubRows, historyColumns, runsOf } from "./runs.ts";
import { Submission } from "./submission.ts";
import { Tally } from "./tally.ts";
import { readTargetData } from "./target-data.ts";
import type { TaskColumns } from "./task-columns.ts";

const DEFAULT_MODEL_ID = "safehedge-ensemble";

/** Each has the flag of the same name. */
export interface HubOptions extends LayoutOptions {
  /** The submission's `team-model` id. */
  modelId?: string;
  /** A task is combined only if at least this many models forecast it. Default: 1. */
  minTeams?: number;
  /** Stop at this round, and make the submission for it. Default: the latest. */
  round?: string;
}

export interface Hub extends Dataset {
  readonly submission: Submission;
}

/** A round's forecasts, and how its files were read. */
interface LoadedRound {
  readonly columns: TaskColumns;
  readonly entries: readonly Entry[];
  readonly files: readonly TableDescription[];
  readonly leftOut: readonly LeftOut[];
  readonly tally: Tally;
}

function checkOptions(options: HubOptions): { modelId: string; minTeams: number } {
  const { modelId = DEFAULT_MODEL_ID, minTeams = 1 } = options;
  if (!/^\w+-\w+$/.test(modelId))
    refuseOption(`--model-id must be TEAM-MODEL, each of letters, digits and _, not ${quote(modelId)}.`);
  if (!Number.isInteger(minTeams) || minTeams < 1)
    refuseOption(`--min-teams must be a whole number from 1, not ${minTeams}.`);
  const needless = (["actual", "time", "series", "cutoff", "format", "sheet"] as const).find(
    (name) => options[name] !== undefined,
  );
  if (needless) refuseOption(`A hub's files and columns have fixed names. Leave --${needless} out.`);
  return { modelId, minTeams };
}

/** The latest round's output types, then any others that the configuration has. */
function partsOf(entries: readonly Entry[], { rounds = [] }: HubConfig): Part[] {
  const isGiven = ({ name }: Part): boolean => entries.some(({ type }) => type === name);
  const isListed = ({ name }: Part): boolean =>
    rounds.some(({ groups }) => groups.some(({ outputs }) => outputs.has(name)));
  const all = [...OUTPUT_TYPES.values()];
  return [...all.filter(isGiven), ...all.filter((part) => !isGiven(part) && isListed(part))];
}

/** The targets whose outcomes are numbers with a date. */
function numericTargets(
  { entries, columns: { target = "", date = "horizon" } }: LoadedRound,
  { rules }: RoundFiles,
): string[] {
  const given = entries
    .filter((entry) => entry.type !== "pmf" && !Number.isNaN(entry.date))
    .map(({ ids }) => ids.get(target) ?? "");
  const listed = rules?.groups
    .filter(
      ({ outputs, taskIds }) =>
        ["quantile", "mean", "median"].some((type) => outputs.has(type)) && taskIds.get(date)?.kind !== "none",
    )
    .flatMap(({ taskIds }) => [...(taskIds.get(target)?.allowed ?? [])]);
  return [...new Set([...given, ...(listed ?? [])])];
}

/**
 * Reads a hubverse repository as a dataset. Each output type is a part, and each combination of the task ids that are
 * not about time is a series. Rounds are read one at a time, so only the latest is held.
 */
export async function openHub(files: HubFiles, options: HubOptions = {}): Promise<Hub> {
  const { modelId, minTeams } = checkOptions(options);
  const format: FormatOptions = { encoding: options.encoding, separator: options.separator, decimal: options.decimal };
  const config = await readConfig(files);
  const { rounds, models, leftOut } = await catalogue(files, config, { ...options, modelId });
  const load = async (round: RoundFiles): Promise<LoadedRound> => {
    const gathered = await readRound(round, config, format);
    const tally = new Tally();
    const entries = entriesOf(round, gathered, minTeams, tally);
    return { columns: gathered.columns, entries, files: gathered.files, leftOut: gathered.leftOut, tally };
  };

  const last = rounds[rounds.length - 1];
  const latest = await load(last);
  const { columns, entries } = latest;
  if (entries.length === 0) {
    const remedy = "Mend that, lower --min-teams, or choose an earlier --round";
    throw nothingToCombine(
      `The hub's round ${last.id} has nothing to combine`,
      [...latest.leftOut, ...latest.tally.list()],
      remedy,
    );
  }
  const dated = rounds.every(({ date }) => !Number.isNaN(date));
  const cutoffs = rounds.map(({ date }, index) => (dated ? date : index));
  const wanted = { columns, entries, dateColumn: config.dateColumn, targets: numericTargets(latest, last) };
  const targets = await readTargetData(dated ? files : new Map(), wanted, format);
  const outcomes = new Outcomes(targets.sets, columns, cutoffs);
  const parts = partsOf(entries, config);
  const keys = [...new Set([...columns.names, ...rounds.flatMap(({ rules }) => rules?.columns ?? [])])];
  const read: Omit<LoadedRound, "entries">[] = [];

  const unmet = last.rules ? unmetRequirements(last.rules, entries, columns.date) : [];
  const notes = [
    config.rounds ? "" : "The hub has no hub-config/tasks.json, so task ids and levels are taken from its files.",
    dated ? "" : "The rounds have no dates, so no outcome can be known to precede one, and none is used.",
    parts[0].name === "quantile"
      ? "Unless --baseline says otherwise, the baseline for quantiles is the median, which hubs publish."
      : "",
    unmet.length > 0 ? `The hub will refuse the submission: tasks.json also requires ${unmet.join("; ")}.` : "",
    config.rounds && !metadataPath(files, modelId)
      ? `To submit, the hub also needs your model-metadata/${modelId}.yml.`
      : "",
  ].filter(Boolean);

  return {
    parts,
    submission: new Submission(last, modelId, columns.names, config),
    async *rows(): AsyncIterable<HubRows> {
      for (const [index, round] of rounds.entries()) {
        const { entries: found, ...account } = round === last ? latest : await load(round);
        for (const { type, models } of found.filter((entry) => !parts.some(({ name }) => name === entry.type))) {
          account.tally.add(models.length, "forecast", `the latest round has no ${type} rows`, models);
        }
        read[index] = account;
        yield* runsOf(round.id, cutoffs[index], found, { parts, experts: models, keys, outcomes });
      }
    },
    output: (rows, issued) => historyColumns(rows as HubRows, issued[(rows as HubRows).part] as Issued),
    describe: (): Reading => ({
      layout: HUB_LAYOUT,
      files: [...targets.files, ...read.flatMap((round) => round.files)].map((file) => ({ ...file, dated })),
      columns: {
        actual: targets.sets[0]?.table.columns.value,
        time: columns.date ?? (columns.names.includes("horizon") ? "horizon" : undefined),
        series: columns.series,
        cutoff: columns.round,
      },
      experts: models,
      leftOut: [
        ...leftOut,
        ...new Map(read.flatMap((round) => round.leftOut).map((one) => [one.what, one])).values(),
        ...read.reduce((all, { tally }) => all.include(tally), new Tally()).list(),
        ...targets.leftOut,
      ],
      notes: [...notes, ...targets.notes, ...outcomes.notes()],
    }),
  };
}
