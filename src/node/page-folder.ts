import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** The built page, which also holds what reports carry. The path is the same from src/node, dist/bin and dist/lib. */
export const PAGE_FOLDER = fileURLToPath(new URL("../../dist/page/", import.meta.url));

export function readPageFile(name: string): string {
  return readFileSync(join(PAGE_FOLDER, name), "utf8");
}
