import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { buildSync } from "esbuild";

export const CLI = resolve("dist/bin/safehedge.js");
export const FOLDER = mkdtempSync(join(tmpdir(), "safehedge-bench-"));
process.on("exit", () => rmSync(FOLDER, { recursive: true, force: true }));

export interface Measure {
  readonly seconds: number;
  readonly megabytes?: number;
}

/** A job at each size of its suite. */
export interface Case {
  readonly name: string;
  run(size: number): Measure | Promise<Measure>;
}

/** Cases that are timed against the first, at the same size and in the same run. */
export interface Suite {
  readonly name: string;
  readonly title: string;
  readonly sizes: readonly number[];
  readonly cases: readonly Case[];
}

/** Lets a bundled CommonJS package reach Node's own modules. */
const REQUIRE = 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);';
const PEAK = join(FOLDER, "peak.cjs");
// Prints the peak in kilobytes. On Linux, maxRSS would start from that of the parent.
writeFileSync(
  PEAK,
  `const fs = require("fs");
  const peak = () => /VmHWM:\\s*(\\d+)/.exec(fs.readFileSync("/proc/self/status", "utf8"))[1];
  process.on("exit", () => fs.writeSync(3, (process.platform === "linux" ? peak() : process.resourceUsage().maxRSS) + "\\n"));`,
);

/** Runs Node, and returns its time, peak memory and output. */
export function timeNode(args: readonly string[], input?: Uint8Array): Measure & { stdout: string } {
  const started = performance.now();
  const run = spawnSync(process.execPath, ["--require", PEAK, ...args], {
    cwd: FOLDER,
    input,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
    maxBuffer: 2 ** 30,
  });
  const seconds = (performance.now() - started) / 1000;
  if (run.status !== 0) throw new Error(`${args.join(" ")} failed: ${run.stderr}`);
  return {
    seconds,
    megabytes: Number(String(run.output[3]).trim().split("\n").at(-1)) / 1024,
    stdout: String(run.stdout),
  };
}

/** The best of as many runs as fit in about two seconds. */
export function best(run: () => Measure): Measure {
  let [quickest, spent] = [run(), 0];
  for (let runs = 1; runs < 9 && spent + 2 * quickest.seconds < 2; runs++) {
    const next = run();
    spent += next.seconds;
    if (next.seconds < quickest.seconds) quickest = next;
  }
  return quickest;
}

/** A script of this folder as plain JavaScript, so that no compiler's time or memory is measured with it. */
export function compiled(name: string): string {
  const outfile = join(FOLDER, name.replace(/\.ts$/, ".mjs"));
  buildSync({
    entryPoints: [`bench/${name}`],
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    banner: { js: REQUIRE },
  });
  return outfile;
}
