import { quote, SafehedgeError } from "../../base/errors.ts";
import { counted } from "../../base/text.ts";
import type { LeftOut, Source } from "../../formats/table.ts";
import { listed } from "../header.ts";
import type { HubConfig, RoundRules } from "./config.ts";
import { type HubFiles, under } from "./files.ts";
import { dateOf } from "./ids.ts";
import { type ModelChoice, unwantedModels } from "./models.ts";
import { ORIGIN_COLUMNS } from "./task-columns.ts";

/** A round of the hub, before its files are read. */
export interface RoundFiles {
  readonly id: string;
  /** Its date, or NaN if it has none. */
  readonly date: number;
  readonly rules: RoundRules | undefined;
  /** By model. */
  readonly files: Map<string, Source>;
}

export interface Catalogue {
  /** In time order. */
  readonly rounds: readonly RoundFiles[];
  readonly models: readonly string[];
  readonly leftOut: readonly LeftOut[];
}

/** `team-model/ROUND-team-model.csv`, or `.parquet`, perhaps after the name of its compression. */
const PATH = /^(\w+-\w+)\/(\d{4}-\d\d-\d\d|\w+)-\1(?:\.csv(?:\.gz)?|(?:\.\w+)?\.parquet)$/;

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
  const leftOut: LeftOut[] = [];
  const leave = (source: Source, reason: string): number => leftOut.push({ what: `file ${source.name}`, reason });
  const named = under(files, config.outputFolder).flatMap(([path, source]) => {
    const [, model, id] = PATH.exec(path) ?? [];
    if (model === undefined) leave(source, "its path is not TEAM-MODEL/ROUND-TEAM-MODEL.csv or .parquet");
    return model === undefined ? [] : [{ model, id, source }];
  });
  const models = [...new Set(named.map(({ model }) => model))];
  const unwanted = await unwantedModels(files, models, choice);
  for (const reason of new Set(unwanted.values())) {
    const names = models.filter((model) => unwanted.get(model) === reason);
    leftOut.push({ what: `${names.length > 1 ? "models" : "model"} ${names.join(", ")}`, reason });
  }

  const byId = new Map<string, RoundFiles>();
  for (const { model, id, source } of named.filter(({ model }) => !unwanted.has(model))) {
    const round = byId.get(id) ?? roundOf(id, config);
    if (!round) leave(source, `tasks.json has no round ${id}`);
    else if (round.files.has(model)) leave(source, "the model has another file for this round");
    else byId.set(id, round).get(id)?.files.set(model, source);
  }
  if (byId.size === 0)
    throw nothingToCombine(`The hub's ${config.outputFolder} folder has no file to combine`, leftOut);

  const all = inOrder([...byId.values()], config);
  const rounds = choice.round === undefined ? all : upTo(all, choice.round);
  if (rounds.length < all.length)
    leftOut.push({ what: counted(all.length - rounds.length, "later round"), reason: "--round" });
  return { rounds, models: models.filter((model) => rounds.some(({ files }) => files.has(model))), leftOut };
}

export function nothingToCombine(
  cause: string,
  leftOut: readonly LeftOut[],
  remedy = "Mend that, or choose models with --experts",
): SafehedgeError {
  const reasons = leftOut.slice(0, 4).map(({ what, reason }) => `${what}: ${reason}`);
  const rest =
    reasons.length > 0 ? `Left out: ${reasons.join("; ")}. ${remedy}` : "Add TEAM-MODEL/ROUND-TEAM-MODEL.csv files";
  return new SafehedgeError("input", `${cause}. ${rest}.`);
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
  const latest = listed(rounds.map((round) => round.id).reverse());
  throw new SafehedgeError("option", `The hub has no forecasts for --round ${quote(id)}. Use one of: ${latest}.`);
}
