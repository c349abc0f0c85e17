// Bundles the library, the command line and the page.
import { createHash } from "node:crypto";
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build, type Metafile } from "esbuild";

const PAGE = "dist/page";
const FOR_BROWSERS = { bundle: true, minify: true, metafile: true, target: ["chrome114", "firefox115", "safari16.4"] };
const FOR_NODE = {
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  packages: "external",
} as const;
const ALWAYS_NEEDED = ["papaparse", "encoding-sniffer", "@exodus/bytes"];

/** The licences of the packages in a bundle, which ask to travel with it. Packages with the same text share it. */
function licencesOf({ outputs }: Metafile): string {
  const used = Object.values(outputs).flatMap(({ inputs }) => Object.keys(inputs));
  const folders = new Set(used.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const holders = new Map<string, string[]>();
  for (const folder of folders) {
    const { name, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    const text = file ? readFileSync(`${folder}/${file}`, "utf8").trim() : `Licence: ${license}`;
    holders.set(text, [...(holders.get(text) ?? []), name]);
  }
  return [...holders].map(([text, names]) => `${names.join(", ")}\n\n${text}\n`).join("\n\n");
}

/** Packages that every run needs travel inside the bundle, since finding and linking them took longer than a small job. */
async function buildCommandLine(): Promise<void> {
  const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  const { metafile } = await build({
    ...FOR_NODE,
    entryPoints: { safehedge: "src/cli/main.ts", worker: "src/node/worker.ts" },
    outdir: "dist/bin",
    packages: "bundle",
    external: Object.keys(dependencies).filter((name) => !ALWAYS_NEEDED.includes(name)),
    banner: { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' },
    metafile: true,
  });
  writeFileSync("dist/bin/licences.txt", licencesOf(metafile));
}

/** The engine's many small functions run faster within one module. tsc adds the declarations. */
async function buildLibrary(): Promise<void> {
  const entryPoints = ["src/index.ts", "src/readers.ts", "src/node/sources.ts"];
  await build({ ...FOR_NODE, entryPoints, outdir: "dist/lib" });
}

/** The style and script that every report carries inside it. */
async function buildReportAssets(): Promise<void> {
  const { outputFiles, metafile } = await build({
    ...FOR_BROWSERS,
    entryPoints: ["src/report/viewer.ts", "src/report/report.css"],
    outdir: PAGE,
    write: false,
  });
  const [code, style] = outputFiles.map(({ text }) => text);
  // A browser normalises line endings before it checks the hash.
  const script = `${code}/*\n${licencesOf(metafile as Metafile)}*/`.replaceAll("\r", "");
  const hash = createHash("sha256").update(script).digest("base64");
  writeFileSync(`${PAGE}/report-assets.json`, JSON.stringify({ style, script, hash }));
}

async function buildPage(): Promise<void> {
  const { metafile } = await build({
    ...FOR_BROWSERS,
    entryPoints: ["src/page/page.ts", "src/page/worker.ts", "src/page/page.css"],
    outdir: PAGE,
    splitting: true,
    format: "esm",
  });
  writeFileSync(`${PAGE}/licences.txt`, licencesOf(metafile as Metafile));
  copyFileSync("src/page/index.html", `${PAGE}/index.html`);
  copyFileSync("examples/seattle.csv", `${PAGE}/seattle.csv`);
  await buildReportAssets();
}

rmSync("dist", { recursive: true, force: true });
await Promise.all([buildLibrary(), buildCommandLine(), buildPage()]);
