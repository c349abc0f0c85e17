import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, onTestFinished } from "vitest";

export const CLI = resolve("dist/bin/safehedge.js");

const argumentsIn = (line: string | string[]) => (Array.isArray(line) ? line : line.split(" "));

/** The commands that a refusal prints. */
export const commandsIn = (refusal: string) => refusal.match(/(?<=^ {2})safehedge .*$/gm) ?? [];

/** Runs a printed command as a user would paste it, in a copy of the folder. */
function paste(command: string, folder: string, input: string | Uint8Array | undefined) {
  const copy = workspace();
  cpSync(folder, copy.folder, { recursive: true, verbatimSymlinks: true });
  const env = { ...process.env, NODE: process.execPath, CLI };
  const script = `safehedge() { "$NODE" "$CLI" "$@"; }; ${command}`;
  return spawnSync("sh", ["-c", script], { cwd: copy.folder, env, input, encoding: "utf8", maxBuffer: 1e9 });
}

/** A folder of this test's own, in which the built command line runs. */
export function workspace(files: Record<string, string | Uint8Array> = {}) {
  const folder = mkdtempSync(join(tmpdir(), "safehedge-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name: string) => join(folder, name);
  const write = (name: string, content: string | Uint8Array) => writeFileSync(path(name), content);
  for (const [name, content] of Object.entries(files)) write(name, content);
  const run = (line: string | string[], { input = undefined, node = [] } = {}) =>
    spawnSync(process.execPath, [...node, CLI, ...argumentsIn(line)], {
      cwd: folder,
      encoding: "utf8",
      input,
      maxBuffer: 1e9,
    });
  return {
    folder,
    path,
    write,
    run,
    read: (name: string) => readFileSync(path(name), "utf8"),
    list: () => readdirSync(folder).sort(),
    /** Standard output of a run that must succeed. */
    ok(line: string | string[], options = {}) {
      const { status, stdout, stderr } = run(line, options);
      expect(status, stderr).toBe(0);
      return stdout;
    },
    /** The message of a run that must be refused. Every command that it prints must succeed. */
    refused(line: string | string[], options: { input?: string | Uint8Array } = {}) {
      const { status, stdout, stderr } = run(line, options);
      expect(status, stderr).toBe(2);
      if (argumentsIn(line).includes("--json")) expect(JSON.parse(stdout).error.problems).not.toEqual([]);
      else expect(stdout).toBe("");
      expect(stderr).toMatch(/^(safehedge: .*\n)+(\nAs a command.*\n( {2}safehedge .*\n)+)?$/);
      for (const command of commandsIn(stderr)) {
        const pasted = paste(command, folder, options.input);
        expect(pasted.status, `${command}\n${pasted.stderr}`).toBe(0);
      }
      return stderr;
    },
    start(line: string) {
      const child = spawn(process.execPath, [CLI, ...argumentsIn(line)], { cwd: folder, stdio: "ignore" });
      return { child, ended: once(child, "exit").then(([status]) => status) };
    },
  };
}
