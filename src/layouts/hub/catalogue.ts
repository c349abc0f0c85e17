import { quote, type Remedy, SafehedgeError } from "../../base/errors.ts";
import { counted } from "../../base/text.ts";
import type { LeftOut, Source } from "../../formats/table.ts";
import type { HubConfig, RoundRules } from "./config.ts";
import { type HubFiles, under } from "./files.ts";
import { dateOf } from "./ids.ts";
import { chooseModels, type ModelChoice, type Models } from "./models.ts";
import { Tally } from "./tally.ts";
import { ORIGIN_COLUMNS } from "./task-columns.ts";

/** A round of the hub, before its files are read. */
export interface RoundFiles {
  readonly id: string;
  /** Its date, or NaN if it has none. */
  readonly date: number;
  readonly rules: RoundRules | undefined;
  /** By expert. */
  readonly files: Map<string, Source>;
  /** The file of the hub's own ensemble. */
  published?: Source;
}

export interface Catalogue {
  /** In time order. */
  readonly rounds: readonly RoundFiles[];
  readonly experts: readonly string[];
  readonly models: Models;
  readonly leftOut: readonly LeftOut[];
}

/** `team-model/ROUND-team-model.csv`, or `.parquet` or `.arrow`, perhaps after the name of its compression. */
const PATH = /^(\w+-\w+)\/(\d{4}-\d\d-\d\d|\w+)-\1(?:\.csv(?:\.gz)?|(?:\.\w+)?\.(?:parquet|arrow))$/;

function roundOf(id: string, config: HubConfig): RoundFiles | undefined {
  const rules = config.rounds?.find(({ ids }) => ids.has(id));
  if (config.rounds && !rules) return undefined;
  const origins = rules?.groups.flatMap(({ taskIds }) =>
    ORIGIN_COLUMNS.flatMap((name) => [...(taskIds.get(name)?.allowed ?? [])]),
  );
  const date = Number.isNaN(dateOf(id)) && new Set(origins).size === 1 ? dateOf(origins?.[0]) : dateOf(id);
  return { id, date, rules, files: new Map() };
}

/** Sorts the model output into rounds, from the names of the files alone. */
export async function catalogue(
  files: HubFiles,
  config: HubConfig,
  choice: ModelChoice & { round?: string },
): Promise<Catalogue> {
  const tally = new Tally();
  const leave = (source: Source, reason: string): void => tally.add(1, "file", reason, [], source.name);
  const named = under(files, config.outputFolder).flatMap(([path, source]) => {
    const [, model, id] = PATH.exec(path) ?? [];
    if (model === undefined) leave(source, "its path is not TEAM-MODEL/ROUND-TEAM-MODEL.csv, .parquet or .arrow");
    return model === undefined ? [] : [{ model, id, source }];
  });
  const models = await chooseModels(
    files,
    named.map(({ model }) => model),
    choice,
  );

  const byId = new Map<string, RoundFiles>();
  for (const { model, id, source } of named.filter(({ model }) => models.experts.has(model))) {
    const round = byId.get(id) ?? roundOf(id, config);
    if (!round) leave(source, "tasks.json has no such round");
    else if (round.files.has(model)) leave(source, "the model has another file for this round");
    else byId.set(id, round).get(id)?.files.set(model, source);
  }
  for (const { model, id, source } of named) {
    const round = byId.get(id);
    if (round && model === models.published) round.published = source;
  }
  const leftOut = [...models.leftOut, ...tally.list()];
  if (byId.size === 0) {
    const remedies =
      models.leftOut.length > 0
        ? [{ advice: "Name the models to combine", choose: { option: "experts" } }]
        : [{ advice: "Add TEAM-MODEL/ROUND-TEAM-MODEL.csv files" }];
    throw nothingToCombine(`The hub's ${config.outputFolder} folder has no file to combine`, leftOut, remedies);
  }

  const all = inOrder([...byId.values()], config);
  const rounds = choice.round === undefined ? all : upTo(all, choice.round);
  if (rounds.length < all.length)
    leftOut.push({ what: counted(all.length - rounds.length, "round"), reason: "after the chosen round" });
  const experts = [...models.experts.keys()].filter((model) => rounds.some(({ files }) => files.has(model)));
  return { rounds, experts, models, leftOut };
}

export function nothingToCombine(cause: string, leftOut: readonly LeftOut[], remedies: Remedy[]): SafehedgeError {
  const reasons = leftOut.slice(0, 4).map(({ what, reason }) => `${what}: ${reason}`);
  const whole = reasons.length > 0 ? `${cause}. Left out: ${reasons.join("; ")}` : cause;
  return new SafehedgeError("input", { cause: whole, remedies });
}

/** By date if all have one, else as the configuration lists them, else by name. */
function inOrder(rounds: RoundFiles[], config: HubConfig): RoundFiles[] {
  if (rounds.every(({ date }) => !Number.isNaN(date))) return rounds.sort((a, b) => a.date - b.date);
  const listing = config.rounds?.flatMap(({ ids }) => [...ids]) ?? [];
  return rounds.sort(
    (a, b) => listing.indexOf(a.id) - listing.indexOf(b.id) || a.id.localeCompare(b.id, "en", { numeric: true }),
  );
}

function upTo(rounds: readonly RoundFiles[], id: string): RoundFiles[] {
  const index = rounds.findIndex((round) => round.id === id);
  if (index >= 0) return rounds.slice(0, index + 1);
  throw new SafehedgeError("option", {
    option: "round",
    cause: `must be a round with forecasts, not ${quote(id)}`,
    remedies: [{ advice: "Choose one", choose: { option: "round", among: rounds.map((round) => round.id).reverse() } }],
  });
}
