import { checksumOf } from "../../base/encoding.ts";
import type { Alert } from "../../engine/alerts.ts";
import type { Settings } from "../../engine/settings.ts";
import type { SavedAccount } from "../../engine/state/account.ts";
import { migrateSettings } from "../../engine/state/format-1/track.ts";
import type { SavedMember, SavedPool } from "../../engine/state/learner.ts";
import { damaged, formatOf } from "../../engine/state/seal.ts";
import type { Styles } from "../../formats/table.ts";
import type { Part } from "../../layouts/dataset.ts";
import type { SavedJournal } from "./journal-format.ts";

// A state is JSON Lines: a header, then one line for each pool and series, then a count of the lines.
// Every line but the last carries its own checksum, so that a series' line can be stored and moved by itself.

/** What places a row in time. All runs must agree on it. */
export interface KeyKinds {
  readonly series: boolean;
  readonly cutoff: boolean;
  readonly windows?: true;
  readonly time: "dates" | "numbers" | "none";
}

export interface StateHeader {
  readonly parts: readonly (Part & { readonly settings: Settings })[];
  readonly keys: KeyKinds;
  readonly styles: Styles;
  /** The column that outcomes first came in. */
  readonly outcome?: string;
  /** For each renamed expert: its present name, and the one that it first had. */
  readonly firstNames?: readonly (readonly [string, string])[];
  /** How earlier inputs were read, for runs that do not say. */
  readonly reading?: Readonly<Record<string, unknown>>;
}

/** A series at its pool's checkpoint, and its rows since. */
export interface SeriesLine {
  readonly kind: "series";
  readonly part: string;
  readonly series: string;
  /** The pool that it shares, or else its own. */
  readonly group?: string;
  readonly pool?: SavedPool;
  readonly account: SavedAccount;
  readonly learner: SavedMember;
  readonly journal: SavedJournal;
}

export interface PoolLine extends SavedPool {
  readonly kind: "pool";
  readonly part: string;
  readonly group: string;
}

/** Digests of the latest run's input and of the files that it wrote. */
export interface Receipt {
  readonly kind: "receipt";
  readonly input: string;
  readonly outputs: readonly string[];
}

export interface State {
  /** As it was written. Lines of an older format are migrated when they are restored. */
  readonly format: number;
  readonly header: StateHeader;
  readonly pools: readonly PoolLine[];
  /** Those of the latest run that changed anything. */
  readonly alerts: readonly Alert[];
  /** Each series' line. They are most of a state, and as bytes they cost the garbage collector nothing. */
  readonly series: readonly Uint8Array[];
  readonly receipt?: Receipt;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder();
const [NEWLINE, RETURN] = [10, 13];
const SERIES_START = '{"kind":"series"';

/** The checksum is a line's last field, and covers the bytes before it. */
const endingWith = (checksum: string): string => `,"checksum":"${checksum}"}`;
const BLANK = "00000000";
const BLANK_ENDING = endingWith(BLANK);

function endingOf(line: Uint8Array): string {
  return endingWith(checksumOf(line.subarray(0, -BLANK_ENDING.length)));
}

export function sealLine(content: object): Uint8Array {
  const line = encoder.encode(JSON.stringify({ ...content, checksum: BLANK }));
  encoder.encodeInto(endingOf(line), line.subarray(-BLANK_ENDING.length));
  return line;
}

export function openSeries(line: Uint8Array): SeriesLine {
  return JSON.parse(decoder.decode(line));
}

/** The lines of a state, without their line ends. */
export function stateLines({ format, header, pools, series, alerts, receipt }: State): Uint8Array[] {
  const sealed = [
    sealLine({ safehedge: "state", format, ...header }),
    ...pools.map(sealLine),
    ...series,
    ...(alerts.length > 0 ? [sealLine({ kind: "alerts", alerts })] : []),
    ...(receipt ? [sealLine(receipt)] : []),
  ];
  return [...sealed, encoder.encode(JSON.stringify({ lines: sealed.length }))];
}

function splitLines(bytes: Uint8Array): Uint8Array[] {
  const lines: Uint8Array[] = [];
  for (let start = 0; start < bytes.length; ) {
    const found = bytes.indexOf(NEWLINE, start);
    const end = found < 0 ? bytes.length : found;
    lines.push(bytes.subarray(start, bytes[end - 1] === RETURN ? end - 1 : end));
    start = end + 1;
  }
  return lines;
}

/** A line's fields but its checksum; none if it is not JSON. */
function fieldsOf(line: Uint8Array): Record<string, unknown> {
  try {
    const { checksum: _checksum, ...fields } = JSON.parse(decoder.decode(line));
    return fields;
  } catch {
    return {};
  }
}

/** Reads a state, and refuses one that is damaged or newer. `what` names it in messages. */
export function readState(bytes: Uint8Array, what: string): State {
  const lines = splitLines(bytes);
  if (lines.length === 0) throw damaged(what, "it is empty");
  const first = fieldsOf(lines[0]);
  const format = formatOf(first, "state", what);
  if (fieldsOf(lines.pop() as Uint8Array).lines !== lines.length)
    throw damaged(what, "it is cut short, or lines were added or removed");
  const broken = lines.findIndex((line) => decoder.decode(line.subarray(-BLANK_ENDING.length)) !== endingOf(line));
  if (broken >= 0) throw damaged(what, `the checksum of line ${broken + 1} does not match`);

  const isSeries = (line: Uint8Array): boolean =>
    decoder.decode(line.subarray(0, SERIES_START.length)) === SERIES_START;
  const others = lines.flatMap((line, i) => (i === 0 || isSeries(line) ? [] : [fieldsOf(line)]));
  const ofKind = <T>(kind: string): T[] => others.filter((fields) => fields.kind === kind) as T[];
  const [pools, receipts] = [ofKind<PoolLine>("pool"), ofKind<Receipt>("receipt")];
  const alerts = ofKind<Pick<State, "alerts">>("alerts");
  if (pools.length + receipts.length + alerts.length < others.length)
    throw damaged(what, "a line does not belong in it");
  const { safehedge: _kind, format: _format, ...fields } = first;
  const header = fields as unknown as StateHeader;
  const parts =
    format === 1 ? header.parts.map((part) => ({ ...part, settings: migrateSettings(part.settings) })) : header.parts;
  return {
    format,
    header: { ...header, parts },
    pools,
    series: lines.filter(isSeries),
    alerts: alerts[0]?.alerts ?? [],
    receipt: receipts[0],
  };
}
