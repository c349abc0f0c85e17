import * as fs from "node:fs";
import { join } from "node:path";
import { SafehedgeError } from "../base/errors.ts";
import { readAdmin } from "../layouts/hub/config.ts";
import { cannotRead, type FileSource, fileSource } from "./sources.ts";

/** Partitioned target data nests a few folders deep. The limit also ends a loop of links. */
const DEEPEST = 8;

/** The files that `openHub` reads, from a hub's folder. */
export async function hubFiles(root: string): Promise<Map<string, FileSource>> {
  const files = new Map<string, FileSource>();
  const walk = async (path: string, depth: number): Promise<void> => {
    const full = join(root, path);
    const stats = reading(full, () => fs.statSync(full, { throwIfNoEntry: false }));
    if (stats?.isFile()) files.set(path, await fileSource(full));
    if (!stats?.isDirectory() || depth === DEEPEST) return;
    for (const name of reading(full, () => fs.readdirSync(full))) {
      if (!name.startsWith(".")) await walk(`${path}/${name}`, depth + 1);
    }
  };
  await walk("hub-config", 0);
  const { outputFolder } = await readAdmin(files.get("hub-config/admin.json"));
  if (!fs.existsSync(join(root, outputFolder))) {
    const cause = `Cannot read ${root}: it is a folder, but not a hub, since it has no ${outputFolder}`;
    throw new SafehedgeError("input", `${cause}. Name the top folder of a hub, or the files themselves.`);
  }
  for (const folder of [outputFolder, "model-metadata", "target-data"]) await walk(folder, 0);
  return files;
}

function reading<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw cannotRead(path, error);
  }
}
