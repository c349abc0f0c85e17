// A draft is named after the process that writes it, so that another run can tell whether it was abandoned.
import * as fs from "node:fs";
import { hostname } from "node:os";
import { checksumOf } from "../base/encoding.ts";
import { codeOf } from "./write-errors.ts";

/** Where its process cannot be seen, a draft counts as abandoned once it has not changed for this long. */
export const ABANDONED_MS = 10_000;

interface Owner {
  /** Equal for two processes that mean the same by a process id. */
  readonly scope: string;
  readonly pid: number;
  /** When it started, which tells it from an earlier process with its id. Known only on Linux; otherwise 0. */
  readonly start: number;
}

function readProcess(pid: number | "self"): { pid: number; start: number; zombie: boolean } {
  const line = fs.readFileSync(`/proc/${pid}/stat`, "utf8");
  // The fields from the third on, as in proc(5). The second is a name that may hold anything.
  const fields = line.slice(line.lastIndexOf(")") + 2).split(" ");
  return { pid: Number.parseInt(line, 10), start: Number(fields[19]), zombie: fields[0] === "Z" };
}

function identify(): Owner {
  const scopeOf = (...facts: unknown[]): string => checksumOf(Buffer.from(facts.join()));
  try {
    // Containers may share a host name and a process id, but not these. Another user's processes may be hidden.
    const boot = fs.readFileSync("/proc/sys/kernel/random/boot_id", "utf8");
    const scope = scopeOf(boot, fs.readlinkSync("/proc/self/ns/pid"), fs.statSync("/proc").dev, process.getuid?.());
    return { ...readProcess("self"), scope };
  } catch {
    return { scope: scopeOf(process.platform === "linux" ? Math.random() : hostname()), pid: process.pid, start: 0 };
  }
}

let self: Owner | undefined;

/** A new name each time, which says that this process owns the file. */
export function ownedName(): string {
  self ??= identify();
  return [self.scope, self.pid, self.start, Math.random().toString(36).slice(2)].join("-");
}

/** How the process behind an owned name is. It is `unseen` in another container, or on another machine. */
export function ownerOf(name: string): { readonly pid: number; readonly status: "running" | "ended" | "unseen" } {
  self ??= identify();
  const fields = name.split("-");
  const [pid, start] = [Number(fields[1]), Number(fields[2])];
  if (fields[0] !== self.scope) return { pid, status: "unseen" };
  try {
    if (start === 0) {
      // This shows only that some process has the id.
      process.kill(pid, 0);
      return { pid, status: "unseen" };
    }
    // In a container without an init process, a killed run stays listed as a zombie.
    const found = readProcess(pid);
    return { pid, status: found.start === start && !found.zombie ? "running" : "ended" };
  } catch (error) {
    return { pid, status: codeOf(error) === "ENOENT" || codeOf(error) === "ESRCH" ? "ended" : "unseen" };
  }
}
