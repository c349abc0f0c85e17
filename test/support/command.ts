import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, onTestFinished } from "vitest";

export const CLI = resolve("dist/bin/safehedge.js");

/** A folder of this test's own, in which the built command line runs. */
export function workspace(files: Record<string, string | Uint8Array> = {}) {
  const folder = mkdtempSync(join(tmpdir(), "safehedge-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name: string) => join(folder, name);
  const write = (name: string, content: string | Uint8Array) => writeFileSync(path(name), content);
  for (const [name, content] of Object.entries(files)) write(name, content);
  const run = (line: string, { input = undefined, node = [] } = {}) =>
    spawnSync(process.execPath, [...node, CLI, ...line.split(" ")], {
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
    ok(line: string, options = {}) {
      const { status, stdout, stderr } = run(line, options);
      expect(status, stderr).toBe(0);
      return stdout;
    },
    /** The one-line message of a run that must be refused. */
    refused(line: string, options = {}) {
      const { status, stdout, stderr } = run(line, options);
      expect([status, stdout], stderr).toEqual([2, ""]);
      expect(stderr).toMatch(/^safehedge: .*\n$/);
      return stderr;
    },
    start(line: string) {
      const child = spawn(process.execPath, [CLI, ...line.split(" ")], { cwd: folder, stdio: "ignore" });
      return { child, ended: once(child, "exit").then(([status]) => status) };
    },
  };
}
