import { quote, SafehedgeError } from "../../base/errors.ts";
import type { LeftOut } from "../../formats/table.ts";
import { nameTest } from "../named-columns.ts";
import { type HubFiles, wholeText } from "./files.ts";

export interface ModelChoice {
  /** Our own `team-model` id. */
  readonly modelId: string;
  readonly experts?: readonly string[];
  readonly exclude?: readonly string[];
}

export interface Models {
  /** The models to combine, each with the targets that it is designated for, if not all. */
  readonly experts: ReadonlyMap<string, readonly string[] | undefined>;
  /** The ensemble that the hub publishes. */
  readonly published: string | undefined;
  readonly leftOut: readonly LeftOut[];
}

/** The hubverse leaves the fields of metadata to each hub. These are the ones in use for choosing an ensemble's members. */
interface Metadata {
  readonly designated?: boolean;
  readonly targets?: readonly string[];
  readonly ensemble?: boolean;
}

export function metadataPath(files: HubFiles, model: string): string | undefined {
  return ["yml", "yaml"].map((ending) => `model-metadata/${model}.${ending}`).find((path) => files.has(path));
}

/** Teams' files are often not quite valid YAML, so this takes what can be read of them. */
async function readMetadata(files: HubFiles, model: string): Promise<Metadata> {
  const source = files.get(metadataPath(files, model) ?? "");
  if (!source) return {};
  const { isSeq, parseDocument } = await import("yaml");
  const document = parseDocument(await wholeText(source));
  const flag = (name: string): boolean | undefined => {
    const value = String(document.get(name));
    return /^(?:true|yes)$/i.test(value) ? true : /^(?:false|no)$/i.test(value) ? false : undefined;
  };
  const listed = document.get("designated_targets") ?? [];
  const targets = (isSeq(listed) ? listed.items : [listed].flat()).map(String);
  const designation = String(document.get("team_model_designation"));
  return {
    designated: designation.endsWith("other") ? false : flag("designated_model"),
    targets: targets.length > 0 ? targets : undefined,
    ensemble: designation === "ensemble" || flag("ensemble_of_hub_models"),
  };
}

/** A team may well call its own model an ensemble. The hub's team is called a hub, or publishes the baseline. */
function isNamedAsHubEnsemble(model: string, models: readonly string[]): boolean {
  const [team, name] = model.split("-");
  const isBaseline = (other: string): boolean => other.startsWith(`${team}-`) && /baseline$/i.test(other);
  return /ens/i.test(name) && (/hub/i.test(model) || models.some(isBaseline));
}

/** Of several ensembles, the hub's main one is its own team's, and has the most files and then the plainest name. */
function mainEnsemble(
  ensembles: readonly string[],
  models: readonly string[],
  byFile: readonly string[],
): string | undefined {
  const own = ensembles.filter((model) => isNamedAsHubEnsemble(model, models));
  if (own.length === 0) return ensembles.length === 1 ? ensembles[0] : undefined;
  const files = (model: string): number => byFile.filter((one) => one === model).length;
  return (
    own.find((model) => /-ensemble$/i.test(model)) ?? own.sort((a, b) => files(b) - files(a) || a.length - b.length)[0]
  );
}

function checkNamed(models: readonly string[], { experts, exclude, modelId }: ModelChoice): void {
  const isModel = nameTest([...models, modelId]);
  for (const [option, names] of Object.entries({ experts, exclude })) {
    const stranger = names?.find((name) => !isModel(name));
    if (stranger === undefined) continue;
    throw new SafehedgeError("option", {
      option,
      cause: `names ${quote(stranger)}, which is no model of the hub`,
      remedies: [{ advice: "Check its spelling", choose: { option, among: models } }],
    });
  }
}

/** Sorts a hub's models by their metadata and the user's choice. `byFile` has the model of each file of output. */
export async function chooseModels(files: HubFiles, byFile: readonly string[], choice: ModelChoice): Promise<Models> {
  const models = [...new Set(byFile)];
  checkNamed(models, choice);
  const [isListed, isExcluded] = [nameTest(choice.experts), nameTest(choice.exclude)];
  const experts = new Map<string, readonly string[] | undefined>();
  const ensembles: string[] = [];
  const unwanted = new Map<string, string[]>();
  for (const model of models) {
    const { designated, targets, ensemble = isNamedAsHubEnsemble(model, models) } = await readMetadata(files, model);
    const isOurs = model === choice.modelId || (model.startsWith("safehedge-") && !isListed(model));
    const reasonAgainst = (): string | undefined => {
      if (isOurs) return "our own output";
      if (isExcluded(model)) return "excluded";
      if (choice.experts) return isListed(model) ? undefined : "not among the chosen experts";
      if (ensemble) return "an ensemble of the hub's models";
      return designated === false ? "not designated for the ensemble" : undefined;
    };
    const reason = reasonAgainst();
    if (reason) unwanted.set(reason, [...(unwanted.get(reason) ?? []), model]);
    else experts.set(model, choice.experts ? undefined : targets);
    if (ensemble && !isOurs) ensembles.push(model);
  }
  const leftOut = [...unwanted].map(([reason, names]) => ({
    what: `${names.length > 1 ? "models" : "model"} ${names.join(", ")}`,
    reason,
  }));
  return { experts, published: mainEnsemble(ensembles, models, byFile), leftOut };
}
