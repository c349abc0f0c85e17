import { quote, type Remedy } from "../../base/errors.ts";
import { refuseOption } from "../../engine/arguments.ts";
import type { Issued } from "../../engine/chunk.ts";
import { type Dataset, HUB_LAYOUT, type LayoutOptions, type Part, type Reading } from "../dataset.ts";
import { catalogue, nothingToCombine, type RoundFiles } from "./catalogue.ts";
import { allGroups, allowedIds, type HubConfig, readConfig } from "./config.ts";
import { cutoffsOf } from "./cutoffs.ts";
import type { HubFiles } from "./files.ts";
import { NA } from "./ids.ts";
import { JoinRecord, unjoined } from "./join-record.ts";
import { metadataPath } from "./models.ts";
import { Outcomes } from "./outcomes.ts";
import { historyColumns } from "./output-lines.ts";
import { PARTS, SHARES } from "./parts.ts";
import { type HubRound, type RoundReading, readRound } from "./read-round.ts";
import { unmetRequirements } from "./requirements.ts";
import { type HubRows, HubRuns } from "./runs.ts";
import { findShares } from "./shares.ts";
import { Submission } from "./submission.ts";
import { Tally } from "./tally.ts";
import { readTargetData, type TargetData, type Wanted } from "./target-data.ts";
import { TaskColumns } from "./task-columns.ts";
import type { Task } from "./tasks.ts";

const DEFAULT_MODEL_ID = "safehedge-ensemble";

/** Each has the flag of the same name. `time` and `actual` name columns of the target data. */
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

const TABLE_OPTIONS = [
  ...(["series", "cutoff", "window", "horizon", "model", "value", "quantile", "category"] as const),
  ...(["finalZeros", "align", "format", "sheet"] as const),
];

function checkOptions(options: HubOptions): { modelId: string; minTeams: number } {
  const { modelId = DEFAULT_MODEL_ID, minTeams = 1 } = options;
  if (!/^\w+-\w+$/.test(modelId))
    refuseOption({
      option: "modelId",
      cause: `must be TEAM-MODEL, each of letters, digits and _, not ${quote(modelId)}`,
    });
  if (!Number.isInteger(minTeams) || minTeams < 1)
    refuseOption({ option: "minTeams", cause: `must be a whole number from 1, not ${minTeams}` });
  const option = TABLE_OPTIONS.find((name) => options[name] !== undefined);
  if (option)
    refuseOption({
      option,
      cause: "is not for hubs",
      remedies: [{ advice: "A hub's files settle it", unset: [option] }],
    });
  return { modelId, minTeams };
}

/** The latest round's parts, then any others that the configuration has. */
function partsOf(tasks: readonly Task[], config: HubConfig): Part[] {
  const given = PARTS.filter((part) => tasks.some((task) => task.part === part));
  const isListed = ({ name }: Part): boolean =>
    allGroups(config).some(({ outputs, compositional }) =>
      name === SHARES ? compositional && outputs.has("mean") : outputs.has(name) && !(compositional && name === "mean"),
    );
  return [...given, ...PARTS.filter((part) => !given.includes(part) && isListed(part))];
}

/** What the configuration and the latest round say that the target data must be about. */
function subjectOf(
  columns: TaskColumns,
  config: HubConfig,
  { date }: RoundFiles,
  tasks: readonly Task[],
): Pick<Wanted, "ids" | "dates" | "targets"> {
  const groups = allGroups(config);
  const idsOf = (name: string): Set<string> =>
    new Set([...allowedIds(groups, name), ...tasks.map(({ ids }) => ids.get(name) ?? NA).filter((id) => id !== NA)]);
  const dated = tasks.filter((task) => !Number.isNaN(columns.dateOf(task, date)));
  const numeric = groups.filter(
    ({ outputs, taskIds }) =>
      ["quantile", "mean", "median"].some((type) => outputs.has(type)) &&
      taskIds.get(columns.date ?? "horizon")?.kind !== "none",
  );
  const given = dated.filter(({ type }) => type !== "pmf").map(({ ids }) => columns.targetOf(ids));
  return {
    ids: new Map(columns.series.map((name) => [name, idsOf(name)])),
    dates: [...new Set(dated.map((task) => columns.dateOf(task, date)))],
    targets: [...new Set([...given, ...allowedIds(numeric, columns.target ?? "")])],
  };
}

/** Refuses before any round is replayed what could only end with no outcome joined. */
function checkJoinable(
  { sources, problems }: TargetData,
  { dates, targets }: Pick<Wanted, "dates" | "targets">,
  tasks: readonly Task[],
): void {
  if (sources.length + problems.length === 0) return;
  if (dates.length === 0 && tasks.some(({ group }) => group?.timeUnit !== undefined)) {
    const remedies = [{ advice: 'Call the task id of steps ahead "horizon", or add one of dates' }];
    throw unjoined({
      place: "hub-config/tasks.json",
      cause: "its steps ahead have neither a date nor a horizon",
      remedies,
    });
  }
  if (sources.length === 0 && targets.length > 0) throw unjoined(problems[0]);
}

function checkPoolBy({ poolBy }: HubOptions, { series }: TaskColumns): void {
  if (poolBy === undefined || series.includes(poolBy)) return;
  refuseOption({
    option: "poolBy",
    cause: `must be a task id that tells series apart, not ${quote(poolBy)}`,
    remedies: [{ advice: "Choose one", choose: { option: "poolBy", among: series } }],
  });
}

function checkLatest(rounds: readonly RoundFiles[], { tasks, tally }: HubRound, minTeams: number): void {
  if (tasks.length > 0) return;
  const [last, ...earlier] = rounds.map(({ id }) => id).reverse();
  const remedies: Remedy[] = [{ advice: "Mend its files" }];
  if (minTeams > 1) remedies.push({ advice: "Ask for fewer teams", choose: { option: "minTeams" } });
  if (earlier.length > 0)
    remedies.push({ advice: "Stop at an earlier round", choose: { option: "round", among: earlier } });
  throw nothingToCombine(`The hub's round ${last} has nothing to combine`, tally.list(), remedies);
}

/**
 * Reads a hubverse repository as a dataset. Each output type is a part, and each combination of the task ids that are
 * not about time is a series. Rounds are read one at a time, so only the latest is held.
 */
export async function openHub(files: HubFiles, options: HubOptions = {}): Promise<Hub> {
  const { modelId, minTeams } = checkOptions(options);
  const { encoding, separator, decimal, dates, missing, time, actual, poolBy } = options;
  const format = { encoding, separator, decimal, dates, missing };
  const config = await readConfig(files);
  const { rounds, experts, models, leftOut } = await catalogue(files, config, { ...options, modelId });

  const last = rounds[rounds.length - 1];
  const plain: RoundReading = { experts, models, format, minTeams };
  let latest = await readRound(last, plain);
  const names = [...new Set([...latest.names, ...rounds.flatMap(({ rules }) => rules?.columns ?? [])])];
  const columns = new TaskColumns(names, config, last, latest.tasks);
  checkPoolBy(options, columns);
  const subject = subjectOf(columns, config, last, latest.tasks);
  const shares = findShares(latest.tasks, columns, config);
  const reading = { ...plain, shares };
  if (shares) latest = await readRound(last, reading);
  checkLatest(rounds, latest, minTeams);

  const cutoffs = cutoffsOf(rounds);
  const named = { time, actual, dateColumn: config.dateColumn, shareColumn: shares?.column };
  const wanted = { ...subject, ...named, columns, rounds: new Set(rounds.map(({ id }) => id)) };
  const data = await readTargetData(cutoffs ? files : new Map(), wanted, format);
  checkJoinable(data, subject, latest.tasks);
  const parts = partsOf(latest.tasks, config);
  const outcomes = new Outcomes(data.sources, columns, cutoffs ?? [], shares);
  let record = new JoinRecord(data, columns);
  const read: Pick<HubRound, "files" | "tally">[] = [];

  const unmet = last.rules ? unmetRequirements(last.rules, latest.tasks, columns.derived) : [];
  const notes = [
    config.rounds ? "" : "The hub has no hub-config/tasks.json, so task ids and levels are taken from its files.",
    cutoffs ? "" : "The rounds have no dates, so no outcome can be known to precede one, and none is used.",
    unmet.length > 0 ? `The hub may refuse the submission: tasks.json also requires ${unmet.join("; ")}.` : "",
    config.rounds && !metadataPath(files, modelId)
      ? `To submit, the hub also needs your model-metadata/${modelId}.yml.`
      : "",
  ].filter(Boolean);

  return {
    parts,
    submission: new Submission(last, modelId, latest.names, config, shares?.column),
    async *rows(): AsyncIterable<HubRows> {
      record = new JoinRecord(data, columns);
      const runs = new HubRuns({ parts, experts, published: models.published, columns, outcomes, poolBy }, record);
      for (const [index, round] of rounds.entries()) {
        const { tasks, files, tally } = round === last ? latest : await readRound(round, reading);
        for (const { type, forecasts } of tasks.filter(({ part }) => !parts.includes(part))) {
          const speakers = forecasts.experts.map((expert) => experts[expert]);
          tally.add(speakers.length, "forecast", `the latest round has no ${type} rows`, speakers);
        }
        read[index] = { files, tally };
        yield* runs.of(round, cutoffs?.[index] ?? index, tasks);
      }
      record.check();
    },
    output: (rows, issued) => historyColumns(rows as HubRows, issued[(rows as HubRows).part] as Issued, shares?.column),
    describe: (): Reading => ({
      layout: HUB_LAYOUT,
      files: [...data.files, ...read.flatMap((round) => round.files)].map((file) => ({
        ...file,
        dated: cutoffs !== undefined,
      })),
      columns: {
        actual: data.sources[0]?.table.columns.value,
        time: columns.date ?? (names.includes("horizon") ? "horizon" : undefined),
        series: columns.series.filter((name) => name !== shares?.column),
        cutoff: columns.round,
        poolBy,
      },
      experts,
      leftOut: [
        ...leftOut,
        ...read.reduce((all, { tally }) => all.include(tally), new Tally()).list(),
        ...data.leftOut,
      ],
      notes: [...notes, ...record.notes()],
    }),
  };
}
