import { SafehedgeError } from "../../base/errors.ts";
import type { Source } from "../../formats/table.ts";
import { roundLevel } from "../intervals.ts";
import { type HubFiles, wholeText } from "./files.ts";
import { idOf, NA } from "./ids.ts";

/** The ids that a column may hold. A submission must have the required ones. */
export interface Choices {
  readonly required: readonly string[];
  readonly allowed: ReadonlySet<string>;
  /** How JSON held them, which sets their column's type. */
  readonly kind: "text" | "double" | "integer" | "logical" | "none";
}

/** What `tasks.json` asks of one output type in a group of tasks. */
export interface OutputRules {
  readonly ids: Choices;
  readonly isRequired: boolean;
  readonly integer: boolean;
  readonly minimum: number;
  readonly maximum: number;
}

/** An entry of `model_tasks`. */
export interface TaskGroup {
  readonly taskIds: ReadonlyMap<string, Choices>;
  readonly outputs: ReadonlyMap<string, OutputRules>;
  /** The column that names the target, and the unit of its horizons. */
  readonly targetColumn: string | undefined;
  readonly timeUnit: string | undefined;
  /** Whether its targets are shares of a whole. */
  readonly compositional: boolean;
}

/** An entry of `rounds`, which may stand for many rounds. */
export interface RoundRules {
  readonly ids: ReadonlySet<string>;
  /** The task id that holds the round's id, if any does. */
  readonly idColumn: string | undefined;
  readonly columns: readonly string[];
  readonly derived: readonly string[];
  readonly groups: readonly TaskGroup[];
  readonly formats: readonly string[];
  /** The last day for submissions: a date, or a number of days after the date in a task id. */
  readonly due: { readonly relative_to?: string; readonly end: string | number } | undefined;
}

export interface HubConfig {
  readonly outputFolder: string;
  readonly formats: readonly string[];
  /** Left out when the hub has no `tasks.json`. */
  readonly rounds?: readonly RoundRules[];
  readonly outputIdType?: string;
  /** The column of target dates, where `target-data.json` names it. */
  readonly dateColumn?: string;
}

interface ChoicesJson {
  required?: unknown;
  optional?: unknown;
}

interface OutputJson {
  output_type_id?: ChoicesJson;
  /** The name before version 2 of the schema. */
  type_id?: ChoicesJson;
  output_type_id_params?: { is_required?: boolean; type?: string };
  is_required?: boolean;
  value?: { type?: string; minimum?: number; maximum?: number };
}

interface GroupJson {
  task_ids: Record<string, ChoicesJson>;
  output_type: Record<string, OutputJson>;
  target_metadata?: { target_keys?: object | null; time_unit?: string; target_type?: string }[];
}

interface RoundJson {
  round_id: string;
  round_id_from_variable?: boolean;
  model_tasks: GroupJson[];
  derived_task_ids?: string[] | null;
  file_format?: string[];
  submissions_due?: RoundRules["due"];
}

interface TasksJson {
  rounds: RoundJson[];
  derived_task_ids?: string[] | null;
  output_type_id_datatype?: string;
}

/** Reads a JSON file, if the hub has it. A fault while taking it apart means that it does not follow the schema. */
async function readJson<Json, T>(source: Source | undefined, read: (json: Json) => T): Promise<T | undefined> {
  if (!source) return undefined;
  const text = await wholeText(source);
  try {
    return read(JSON.parse(text));
  } catch (error) {
    const cause =
      error instanceof SyntaxError ? `is not valid JSON (${error.message})` : "does not follow the hubverse schema";
    throw new SafehedgeError("input", `${source.name}: it ${cause}. Check it with hubAdmin's validate_config.`);
  }
}

/** The part of the configuration that says where the rest of the hub is. */
export async function readAdmin(source: Source | undefined): Promise<Pick<HubConfig, "outputFolder" | "formats">> {
  const admin = await readJson(source, (json: { model_output_dir?: string; file_format?: string[] }) => ({
    outputFolder: json.model_output_dir?.replace(/^\.\/|\/$/g, ""),
    formats: json.file_format && [json.file_format].flat(),
  }));
  const { outputFolder = "model-output", formats = ["csv"] } = admin ?? {};
  if (outputFolder.split(/[/\\]/).some((part) => part === ".." || part === "")) {
    throw new SafehedgeError("input", `${source?.name}: model_output_dir must be a folder inside the hub. Correct it.`);
  }
  return { outputFolder, formats };
}

export async function readConfig(files: HubFiles): Promise<HubConfig> {
  const admin = await readAdmin(files.get("hub-config/admin.json"));
  const tasks = await readJson(files.get("hub-config/tasks.json"), (json: TasksJson) => ({
    rounds: json.rounds.map((round) => roundRules(round, json, admin.formats)),
    outputIdType: json.output_type_id_datatype,
  }));
  const dateColumn = await readJson(
    files.get("hub-config/target-data.json"),
    (json: { date_col?: string }) => json.date_col,
  );
  return { ...admin, ...tasks, dateColumn };
}

function roundRules(round: RoundJson, tasks: TasksJson, formats: readonly string[]): RoundRules {
  const groups = round.model_tasks.map(taskGroup);
  const idColumn = round.round_id_from_variable ? round.round_id : undefined;
  const idsIn = ({ taskIds }: TaskGroup): string[] => [...(taskIds.get(round.round_id)?.allowed ?? [])];
  return {
    ids: new Set(idColumn === undefined ? [round.round_id] : groups.flatMap(idsIn)),
    idColumn,
    columns: [...new Set(groups.flatMap(({ taskIds }) => [...taskIds.keys()]))],
    derived: [...(round.derived_task_ids ?? tasks.derived_task_ids ?? [])],
    groups,
    formats: [round.file_format ?? formats].flat(),
    due: round.submissions_due,
  };
}

function taskGroup({ task_ids, output_type, target_metadata }: GroupJson): TaskGroup {
  return {
    taskIds: new Map(Object.entries(task_ids).map(([column, json]) => [column, choices(json)])),
    outputs: new Map(Object.entries(output_type).map(([type, json]) => [type, outputRules(type, json)])),
    targetColumn: Object.keys(target_metadata?.[0]?.target_keys ?? {})[0],
    timeUnit: target_metadata?.find(({ time_unit }) => time_unit)?.time_unit,
    compositional: target_metadata?.some(({ target_type }) => target_type === "compositional") ?? false,
  };
}

function outputRules(type: string, json: OutputJson): OutputRules {
  const spell = type === "quantile" ? (level: unknown) => String(roundLevel(Number(level))) : undefined;
  const ids = choices(json.output_type_id ?? json.type_id ?? {}, spell);
  const { type: valueType, minimum, maximum } = json.value ?? {};
  const sampleIds = json.output_type_id_params?.type;
  return {
    ids: sampleIds === undefined ? ids : { ...ids, kind: sampleIds === "integer" ? "integer" : "text" },
    // Before version 4 of the schema, a type was required if any of its ids was.
    isRequired: json.is_required ?? json.output_type_id_params?.is_required ?? ids.required.length > 0,
    integer: valueType === "integer",
    minimum: minimum ?? -Infinity,
    maximum: maximum ?? Infinity,
  };
}

function choices(json: ChoicesJson, spell = (id: unknown): string => idOf(String(id ?? NA))): Choices {
  const [required, optional] = [json.required, json.optional].map((ids): unknown[] => [ids ?? []].flat());
  const all = [...required, ...optional];
  const present = all.filter((id) => id !== null && id !== NA);
  return {
    required: required.map(spell),
    allowed: new Set(all.length > 0 ? all.map(spell) : [NA]),
    kind: kindOf(present),
  };
}

function kindOf(ids: readonly unknown[]): Choices["kind"] {
  if (ids.length === 0) return "none";
  if (ids.every((id) => typeof id === "boolean")) return "logical";
  return ids.every(Number.isInteger) ? "integer" : ids.every(Number.isFinite) ? "double" : "text";
}

/** The groups of tasks of all the hub's rounds. */
export function allGroups({ rounds = [] }: HubConfig): TaskGroup[] {
  return rounds.flatMap(({ groups }) => groups);
}

/** The ids that any of these groups allows in a column, in their order. */
export function allowedIds(groups: readonly TaskGroup[], column: string): string[] {
  const ids = new Set(groups.flatMap(({ taskIds }) => [...(taskIds.get(column)?.allowed ?? [])]));
  return [...ids].filter((id) => id !== NA);
}
