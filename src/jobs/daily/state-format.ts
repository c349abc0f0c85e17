import { SafehedgeError } from "../../base/errors.ts";
import type { Settings } from "../../engine/settings.ts";
import {
  checkFormat,
  damaged,
  FORMAT,
  type SavedLearners,
  type SavedTrack,
  seal,
  unseal,
} from "../../engine/snapshot.ts";
import type { Styles } from "../../formats/table.ts";
import type { Part } from "../../layouts/dataset.ts";
import type { SavedJournal } from "./journal.ts";

// A state is JSON Lines: a header, then one line for each pool and series, then a count of the lines.
// Every line but the last carries its own checksum, so that a series' line can be stored and moved by itself.

/** What places a row in time. All runs must agree on it. */
export interface KeyKinds {
  readonly series: boolean;
  readonly cutoff: boolean;
  readonly time: "dates" | "numbers" | "none";
}

export interface StateHeader {
  readonly parts: readonly (Part & { readonly settings: Settings })[];
  readonly keys: KeyKinds;
  readonly styles: Styles;
}

export interface SavedSeries extends SavedTrack {
  readonly kind: "series";
  readonly part: string;
  readonly journal: SavedJournal;
}

export interface SavedPool extends SavedLearners {
  readonly kind: "pool";
  readonly part: string;
  /** The series that may still release outcomes, in the order in which they will. */
  readonly active: readonly string[];
}

/** Digests of the latest run's input and of the files that it wrote. */
export interface Receipt {
  readonly kind: "receipt";
  readonly input: string;
  readonly outputs: readonly string[];
}

export interface State {
  readonly header: StateHeader;
  readonly pools: readonly SavedPool[];
  readonly series: readonly SavedSeries[];
  readonly receipt?: Receipt;
}

/** The lines of a state, without their line ends. */
export function* stateLines({ header, pools, series, receipt }: State): Generator<string> {
  const sealed = [
    { safehedge: "state", format: FORMAT, ...header },
    ...pools,
    ...series,
    ...(receipt ? [receipt] : []),
  ];
  for (const line of sealed) yield JSON.stringify(seal(line));
  yield JSON.stringify({ lines: sealed.length });
}

function parseLine(line: string, what: string, number: number): object {
  try {
    return JSON.parse(line) ?? {};
  } catch {
    throw damaged(
      what,
      number === 1 ? "it does not begin as a safehedge state does" : `line ${number} is cut short or not JSON`,
    );
  }
}

/** Reads the lines of a state, and refuses any that is damaged or newer. `what` names it in messages. */
export function readState(lines: Iterable<string>, what: string): State {
  const [pools, series]: [SavedPool[], SavedSeries[]] = [[], []];
  let header: StateHeader | undefined;
  let receipt: Receipt | undefined;
  let number = 0;
  let end = 0;
  for (const text of lines) {
    const line = parseLine(text, what, ++number);
    if (number === 1) {
      checkFormat(line, "state", what);
      const { parts, keys, styles } = unseal<StateHeader>(line, what);
      header = { parts, keys, styles };
    } else if ("lines" in Object(line)) end = (line as { lines: unknown }).lines === number - 1 ? number : -1;
    else {
      const saved = unseal<SavedPool | SavedSeries | Receipt>(line, `${what}, line ${number},`);
      if (saved.kind === "series") series.push(saved);
      else if (saved.kind === "pool") pools.push(saved);
      else receipt = saved;
    }
  }
  if (!header) throw damaged(what, "it is empty");
  if (end !== number) throw damaged(what, "lines are missing or were added");
  return { header, pools, series, receipt };
}

export function mismatch(what: string, cause: string, remedy: string): SafehedgeError {
  return new SafehedgeError("state", `${what} ${cause}. ${remedy}, or start a new state under another name.`);
}
