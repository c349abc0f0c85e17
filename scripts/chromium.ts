import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Chromium as named by CHROMIUM or found on PATH, for the browser tests and the benchmark. */
export function chromiumPath(): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  return process.env.CHROMIUM ?? paths.find(existsSync);
}
