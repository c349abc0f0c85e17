// The yardstick for files: splits every CSV under a path into cells, and does nothing with them.
import { createReadStream, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";

const [path, whole] = process.argv.slice(2);
const files = statSync(path).isDirectory()
  ? (readdirSync(path, { recursive: true }) as string[]).map((name) => join(path, name))
  : [path];
for (const file of files.filter((name) => name.endsWith(".csv"))) {
  if (whole) Papa.parse(readFileSync(file, "utf8"));
  else
    await new Promise((complete) => Papa.parse(createReadStream(file, "utf8"), { chunk: () => undefined, complete }));
}
