import { quote, SafehedgeError } from "../../base/errors.ts";
import { listed } from "../header.ts";
import { nameTest } from "../named-columns.ts";
import { type HubFiles, wholeText } from "./files.ts";

export interface ModelChoice {
  /** Our own `team-model` id. */
  readonly modelId: string;
  readonly experts?: readonly string[];
  readonly exclude?: readonly string[];
}

interface Metadata {
  readonly designated?: boolean;
  readonly ensemble?: boolean;
}

export function metadataPath(files: HubFiles, model: string): string | undefined {
  return ["yml", "yaml"].map((ending) => `model-metadata/${model}.${ending}`).find((path) => files.has(path));
}

/** Teams' files are often not quite valid YAML, so this takes what can be read of them. */
async function readMetadata(files: HubFiles, model: string): Promise<Metadata> {
  const source = files.get(metadataPath(files, model) ?? "");
  if (!source) return {};
  const { parseDocument } = await import("yaml");
  const document = parseDocument(await wholeText(source));
  const flag = (name: string): boolean | undefined => {
    const value = String(document.get(name));
    return /^(?:true|yes)$/i.test(value) ? true : /^(?:false|no)$/i.test(value) ? false : undefined;
  };
  return { designated: flag("designated_model"), ensemble: flag("ensemble_of_hub_models") };
}

/** A team may well call its own model an ensemble. The hub's team is called a hub, or publishes the baseline. */
function looksLikeHubEnsemble(model: string, models: readonly string[]): boolean {
  const [team, name] = model.split("-");
  return /ens/i.test(name) && (/hub/i.test(team) || models.includes(`${team}-baseline`));
}

function checkNamed(models: readonly string[], { experts, exclude, modelId }: ModelChoice): void {
  const isModel = nameTest([...models, modelId]);
  for (const [flag, names] of Object.entries({ experts, exclude })) {
    const stranger = names?.find((name) => !isModel(name));
    if (stranger === undefined) continue;
    const cause = `The hub has no model ${quote(stranger)} for --${flag}`;
    throw new SafehedgeError("option", `${cause}. Check its spelling. The models are: ${listed(models)}.`);
  }
}

/** Why each model that is not to be combined is left out. */
export async function unwantedModels(
  files: HubFiles,
  models: readonly string[],
  choice: ModelChoice,
): Promise<Map<string, string>> {
  checkNamed(models, choice);
  const [isListed, isExcluded] = [nameTest(choice.experts), nameTest(choice.exclude)];
  const reasonAgainst = async (model: string): Promise<string | undefined> => {
    if (model === choice.modelId) return "our own output";
    if (isExcluded(model)) return "--exclude";
    if (choice.experts) return isListed(model) ? undefined : "not among --experts";
    if (model.startsWith("safehedge-")) return "our own output";
    const { designated, ensemble } = await readMetadata(files, model);
    if (ensemble) return "an ensemble of the hub's models (ensemble_of_hub_models)";
    if (designated === false) return "not a designated_model";
    if (ensemble === undefined && looksLikeHubEnsemble(model, models)) return "the hub's own ensemble, by its name";
    return undefined;
  };
  const unwanted = new Map<string, string>();
  for (const model of models) {
    const reason = await reasonAgainst(model);
    if (reason) unwanted.set(model, reason);
  }
  return unwanted;
}
