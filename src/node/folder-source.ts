import * as fs from "node:fs";
import { join } from "node:path";
import { partsSource } from "../formats/folder.ts";
import { pastLimit } from "../formats/limits.ts";
import type { GridSource } from "../formats/table.ts";
import { cannotRead, type FileSource, fileSource } from "./sources.ts";

/** Partitions nest a few folders deep. The limit also ends a loop of links. */
const DEEPEST = 16;
const MOST_FILES = 200_000;

export interface FolderSource extends GridSource {
  readonly files: readonly FileSource[];
}

/** A folder of parts, partitioned or not, as one table. */
export async function folderSource(root: string): Promise<FolderSource> {
  const files = new Map<string, FileSource>();
  const walk = async (folders: readonly string[]): Promise<void> => {
    if (folders.length > DEEPEST) throw pastLimit(root, "its depth", DEEPEST, "folders", "Look for a loop of links");
    for (const name of fs.readdirSync(join(root, ...folders))) {
      const path = join(root, ...folders, name);
      const stats = fs.statSync(path);
      if (stats.isDirectory()) await walk([...folders, name]);
      else if (stats.isFile()) files.set([...folders, name].join("/"), await fileSource(path));
      if (files.size > MOST_FILES) throw pastLimit(root, "its size", MOST_FILES, "files", "Save it in fewer parts");
    }
  };
  await walk([]).catch((error) => Promise.reject(cannotRead(error.path ?? root, error)));
  return Object.assign(partsSource(root, files), { files: [...files.values()] });
}
