import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

/** Installs the package into an empty folder, from a tarball of this checkout or from its git URL. */
export function install(from: "tarball" | "git") {
  const folder = mkdtempSync(join(tmpdir(), "safehedge-installed-"));
  const env = { ...process.env, PATH: [join(folder, "node_modules/.bin"), process.env.PATH].join(delimiter) };
  const run = (command: string, args: string[], cwd = folder) =>
    execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: "pipe", maxBuffer: 1e8 });
  writeFileSync(join(folder, "package.json"), '{ "type": "module", "private": true }');
  const pack = () => run("npm", ["pack", "--silent", "--pack-destination", folder], ".").trim().split("\n").at(-1);
  run("npm", ["install", "--no-audit", "--no-fund", from === "git" ? `git+file://${process.cwd()}` : `./${pack()}`]);
  return { folder, run, remove: () => rmSync(folder, { recursive: true, force: true }) };
}
