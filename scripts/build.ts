// Bundles the library, the command line and the page.
import { createHash } from "node:crypto";
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build, type Metafile, type Plugin, transform } from "esbuild";
import { withConstants } from "./constants.ts";

const PAGE = "dist/page";
const FOR_BROWSERS = { bundle: true, minify: true, metafile: true, target: ["chrome114", "firefox115", "safari16.4"] };
const FOR_NODE = { bundle: true, format: "esm", platform: "node", target: "node20" } as const;
const ALWAYS_NEEDED = ["papaparse", "encoding-sniffer", "@exodus/bytes"];
const RARELY_NEEDED = ["node:http", "node:worker_threads", "node:crypto"];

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

/** In a single bundle, a package's import would be hoisted to the top. This puts it off until its importer is needed. */
function importedLate(packages: readonly string[]): Plugin {
  return {
    name: "imported-late",
    setup(bundler) {
      bundler.onResolve({ filter: /^[^.]/ }, ({ path, kind, namespace }) => {
        if (!packages.some((name) => path === name || path.startsWith(`${name}/`))) return undefined;
        return kind === "dynamic-import" || namespace === "late"
          ? { path, external: true }
          : { path, namespace: "late" };
      });
      bundler.onLoad({ filter: /./, namespace: "late" }, async ({ path }) => {
        const names = Object.keys(await import(path)).filter((name) => /^\w+$/.test(name));
        const exports = names.map((name) =>
          name === "default" ? "export default all.default;" : `export const ${name} = all.${name};`,
        );
        return { contents: [`const all = await import("${path}");`, ...exports].join("\n") };
      });
    },
  };
}

/** One file, with the packages that every run needs, since loading many files took longer than a small job. */
async function buildCommandLine(): Promise<void> {
  const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  const { metafile } = await build({
    ...FOR_NODE,
    entryPoints: { safehedge: "src/cli/main.ts", worker: "src/node/worker.ts" },
    outdir: "dist/bin",
    plugins: [
      importedLate([...Object.keys(dependencies).filter((name) => !ALWAYS_NEEDED.includes(name)), ...RARELY_NEEDED]),
    ],
    banner: { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' },
    metafile: true,
  });
  // esbuild leaves regular expressions as they are, and one character beyond ASCII slows the reading of the whole file.
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  for (const path of Object.keys(metafile.outputs)) {
    const options = { target: FOR_NODE.target, minifyWhitespace: true, lineLimit: 200 };
    const { code } = await transform(withConstants(readFileSync(path, "utf8")), options);
    writeFileSync(path, code.replace(/[\u0080-\uffff]/g, escaped));
  }
  writeFileSync("dist/bin/licences.txt", licencesOf(metafile));
}

/** The engine's many small functions run faster within one module. tsc adds the declarations. */
async function buildLibrary(): Promise<void> {
  const imports = ["index", "api/index", "readers", "node/sources"].map((out) => ({ in: `src/${out}.ts`, out }));
  // The worker lies beside the shared chunks, one of which starts it.
  const entryPoints = [...imports, { in: "src/node/worker.ts", out: "worker" }];
  const { metafile } = await build({
    ...FOR_NODE,
    entryPoints,
    outdir: "dist/lib",
    splitting: true,
    packages: "external",
    metafile: true,
  });
  for (const path of Object.keys(metafile.outputs)) writeFileSync(path, withConstants(readFileSync(path, "utf8")));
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
