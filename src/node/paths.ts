import * as fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { codeOf } from "./write-errors.ts";

/** Whether two paths reach one file, through any link. Identities are not kept, since a replaced file's is used again. */
export function isSameFile(a: string, b: string): boolean {
  return a === b || (a !== "-" && b !== "-" && identityOf(a) === identityOf(b));
}

function identityOf(path: string): string {
  const stats = fs.existsSync(path) ? fs.statSync(path, { bigint: true }) : undefined;
  if (stats) return `${stats.dev}:${stats.ino}`;
  const real = followLinks(path);
  return dirname(real) === real ? real : join(identityOf(dirname(real)), basename(real));
}

/** The file that a path reaches, even if a link points to one that is yet to be made. */
export function followLinks(path: string): string {
  try {
    return fs.realpathSync(path);
  } catch (error) {
    const dangling = codeOf(error) === "ENOENT" && fs.lstatSync(path, { throwIfNoEntry: false });
    return dangling ? followLinks(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path))) : resolve(path);
  }
}

export function isFolder(path: string): boolean {
  return fs.existsSync(path) && fs.statSync(path).isDirectory();
}

/** Whether a path is a hub's folder, rather than a file or a folder that holds one table in parts. */
export function looksLikeHub(path: string): boolean {
  return ["hub-config", "model-output"].some((name) => fs.existsSync(join(path, name)));
}
