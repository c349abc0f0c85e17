import * as fs from "node:fs";
import { type Command, Option } from "commander";
import { SafehedgeError } from "../base/errors.ts";
import type { Dataset, LayoutOptions } from "../layouts/dataset.ts";
import type { HubOptions } from "../layouts/hub/open-hub.ts";
import type { Submission } from "../layouts/hub/submission.ts";
import { openDataset } from "../layouts/open-dataset.ts";
import type { Outputs } from "../node/outputs.ts";
import { type FileSource, openSources } from "../node/sources.ts";
import { type Flags, parseNumber } from "./flags.ts";

/** Tables or a hub, opened. */
export interface Input {
  readonly dataset: Dataset;
  readonly sources: readonly FileSource[];
  readonly submission?: Submission;
}

type InputOpener = (paths: readonly string[], layout: LayoutOptions, flags: Flags, outputs: Outputs) => Promise<Input>;

function isFolder(path: string): boolean {
  return fs.existsSync(path) && fs.statSync(path).isDirectory();
}

/** Adds the flags for hubs, with those for a submission if the command makes one. Returns what opens any input. */
export function addHubFlags(command: Command, { submits }: { submits: boolean }): InputOpener {
  const options = [
    new Option("--model-id <team-model>", "our id in the hub (default: safehedge-ensemble)"),
    new Option("--min-teams <number>", "combine a task only if this many models forecast it (default: 1)").argParser(
      parseNumber,
    ),
    new Option("--round <id>", "stop at this round (default: the latest)"),
  ];
  if (submits) {
    options.push(
      new Option("--submission <folder>", "where to write the round's submission (default: the current folder)"),
      new Option("--no-submission", "write no submission"),
    );
  }
  for (const option of options) command.addOption(option.helpGroup("Hubs (give the hub's folder):"));

  return async (paths, layout, flags, outputs) => {
    if (paths.length > 1 || !isFolder(paths[0])) {
      const stray = options.find((option) => flags[option.attributeName()] !== undefined);
      if (stray) throw new SafehedgeError("option", `${stray.long} is for hubs. Give a hub's folder, or leave it out.`);
      const sources = await openSources(paths);
      return { sources, dataset: await openDataset(sources, layout) };
    }
    const [{ hubFiles }, { openHub }] = await Promise.all([
      import("../node/hub-files.ts"),
      import("../layouts/hub/open-hub.ts"),
    ]);
    const files = await hubFiles(paths[0]);
    const { modelId, minTeams, round } = flags as HubOptions;
    const hub = await openHub(files, { ...layout, modelId, minTeams, round });
    // Our own earlier submission is not read, so that it may be written again.
    for (const { path } of files.values()) if (!path.endsWith(hub.submission.name)) outputs.protect(path);
    return { sources: [...files.values()], dataset: hub, submission: hub.submission };
  };
}
