import { SafehedgeError } from "../../base/errors.ts";
import { noRows } from "../../formats/grid.ts";
import type { Source } from "../../formats/table.ts";

/** A hub's files by their path within it, with `/` between folders. */
export type HubFiles = ReadonlyMap<string, Source>;

/** Far more than the largest configuration in use. */
const MOST_CONFIG_CHARACTERS = 50_000_000;

export async function wholeText(source: Source): Promise<string> {
  let text = "";
  for await (const piece of source.text()) {
    text += piece;
    if (text.length > MOST_CONFIG_CHARACTERS) {
      throw new SafehedgeError("limit", `${source.name} is too large to be a hub's configuration. Check the file.`);
    }
  }
  return text;
}

/** The files anywhere under a folder, by their path within it and in its order, without hidden files and READMEs. */
export function under(files: HubFiles, folder: string): [string, Source][] {
  return [...files]
    .filter(([path]) => path.startsWith(`${folder}/`) && !/\/(?:\.|readme[^/]*$)/i.test(path))
    .map(([path, source]): [string, Source] => [path.slice(folder.length + 1), source])
    .sort(([a], [b]) => (a < b ? -1 : 1));
}

/** Why a file cannot be read, without its name or the remedy, which is for its owner. Other errors are thrown on. */
export function causeOf(error: unknown, { name }: Source): string {
  if (!(error instanceof SafehedgeError && error.code === "input")) throw error;
  const [{ place, cause }] = error.problems;
  return (place ? `${place}: ${cause}` : cause)
    .replace(name, "")
    .replace(/^[:,] /, "")
    .split(/\.(?: |$)/)[0];
}

/** Whether a file was refused only for having no rows. */
export function isEmptyFile(error: unknown, { name }: Source): boolean {
  return [true, false].some((hasHeader) => (error as Error).message === noRows(name, hasHeader).message);
}
