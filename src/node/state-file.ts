import * as fs from "node:fs";
import { SafehedgeError } from "../base/errors.ts";
import { readState, type State, stateLines } from "../jobs/daily/state-format.ts";
import type { Draft } from "./draft.ts";
import { codeOf } from "./write-errors.ts";

/** Node reads no larger file in one piece. */
const MOST_BYTES = 2 ** 31 - 1;

const NEWLINE = Buffer.from("\n");
const LINES_PER_WRITE = 200;

/** Names a state in messages. */
export const stateName = (path: string): string => `The state ${path}`;

/** Undefined if there is no such file yet. */
export function readStateFile(path: string): State | undefined {
  let bytes: Buffer;
  try {
    bytes = fs.readFileSync(path);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw new SafehedgeError("state", {
      cause: `${stateName(path)} cannot be read (${(error as Error).message})`,
      remedies: [{ advice: "Name a readable file" }],
    });
  }
  return readState(bytes, stateName(path));
}

export function draftState(state: State, path: string, draft: Draft): void {
  const lines = stateLines(state);
  if (lines.reduce((size, line) => size + line.length + 1, 0) > MOST_BYTES) {
    throw new SafehedgeError("limit", {
      cause: `${stateName(path)} would pass the limit of 2 GB`,
      remedies: [{ advice: "Split the series over several states" }],
    });
  }
  const sink = draft.begin();
  for (let from = 0; from < lines.length; from += LINES_PER_WRITE)
    sink(Buffer.concat(lines.slice(from, from + LINES_PER_WRITE).flatMap((line) => [line, NEWLINE])));
}
