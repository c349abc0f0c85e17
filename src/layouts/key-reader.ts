import { quote, SafehedgeError } from "../base/errors.ts";
import { detached } from "../base/text.ts";
import { tidyName } from "../formats/cells.ts";
import type { Batch } from "../formats/table.ts";
import { ClockChange } from "./clock-change.ts";
import type { Roles } from "./roles.ts";

export interface Keys {
  readonly series?: readonly string[];
  readonly cutoff?: Float64Array;
  readonly time?: Float64Array;
}

const CLOCK_NOTE = "An hour repeats where the clocks went back. Its two passes are taken in turn.";
/** So many names are searched for two that look alike. */
const COMPARED_NAMES = 10_000;

/** One copy of each name, tidied and free of the text that it was cut from. */
export class Names {
  private readonly known = new Map<string, string>();

  of(texts: readonly string[]): string[] {
    const names = new Array<string>(texts.length);
    for (let row = 0; row < texts.length; row++) {
      const text = texts[row];
      names[row] = text === texts[row - 1] ? names[row - 1] : (this.known.get(text) ?? this.add(text));
    }
    return names;
  }

  /** A note on two of these series or models whose names differ only in case, width or a last full stop. */
  lookalikes(what: string): string[] {
    const seen = new Map<string, string>();
    for (const name of this.known.values()) {
      const loose = name.normalize("NFKC").toLowerCase().replace(/\.$/, "");
      const other = seen.get(loose) ?? name;
      if (other !== name)
        return [`The ${what} ${quote(other)} and ${quote(name)} are kept apart. If they are one, spell them alike.`];
      if (seen.set(loose, name).size > COMPARED_NAMES) break;
    }
    return [];
  }

  private add(text: string): string {
    const own = detached(text);
    const name = tidyName(own);
    this.known.set(own, name);
    return name;
  }
}

/** The key columns in the input's order. */
export function keyColumns({ series, cutoff, time }: Roles): number[] {
  return [...series, cutoff, time].filter((column) => column !== undefined).sort((a, b) => a - b);
}

export function timeColumns({ cutoff, time }: Roles): number[] {
  return [cutoff, time].filter((column) => column !== undefined);
}

/** Reads the keys of one pass over a table, and refuses rows that cannot be told apart. */
export class KeyReader {
  private readonly clock = new ClockChange();
  private readonly names = new Names();
  /** Per series, the latest row's moment and labels. */
  private readonly latest = new Map<string, { time?: number; cutoff?: number; labels: string[] }>();

  constructor(private readonly roles: Roles) {}

  read(batch: Batch): Keys {
    const { roles } = this;
    const series = roles.series.length > 0 ? this.names.of(this.seriesOf(batch)) : undefined;
    const [cutoff, time] = [roles.cutoff, roles.time].map((column) =>
      column === undefined ? undefined : this.timesOf(batch, column),
    );
    const inner = [roles.model, roles.quantile, roles.category].filter((column) => column !== undefined);
    let texts: (readonly string[])[] | undefined;
    if (time && roles.header.table.describe().dated) {
      this.clock.untangle(time, (row) => {
        texts ??= inner.map(batch.text);
        return [series?.[row], cutoff?.[row], ...texts.map((column) => column[row])].join("\0");
      });
    }
    const keys = { series, cutoff, time };
    if (roles.labels.length > 0 && inner.length === 0) this.checkLabels(batch, keys);
    return keys;
  }

  /** What the summary should say about the keys read so far. */
  notes(): string[] {
    return [...(this.clock.found ? [CLOCK_NOTE] : []), ...this.names.lookalikes("series")];
  }

  private seriesOf(batch: Batch): readonly string[] {
    const parts = this.roles.series.map((column) => {
      const texts = batch.text(column);
      const empty = texts.indexOf("");
      return empty < 0 ? texts : this.refuse(batch, empty, column, "the series is missing. Fill it in on every row");
    });
    if (parts.length === 1) return parts[0];
    return parts[0].map((_, row) => parts.map((texts) => texts[row].replaceAll(" / ", " // ")).join(" / "));
  }

  private timesOf(batch: Batch, column: number): Float64Array {
    const times = batch.times(column);
    for (let row = 0; row < times.length; row++) {
      if (Number.isNaN(times[row]))
        this.refuse(batch, row, column, "the time is missing. Fill it in, or delete the row");
    }
    return times;
  }

  /** An unused column that changes while the time stands still is very likely what tells series apart. */
  private checkLabels(batch: Batch, { series, cutoff, time }: Keys): void {
    const { labels, header } = this.roles;
    const texts = labels.map(({ column }) => batch.text(column));
    for (let row = 0; row < batch.length; row++) {
      const name = series?.[row] ?? "";
      const latest = this.latest.get(name) ?? { labels: [] };
      if (latest.labels.length === 0) this.latest.set(name, latest);
      const repeats = time !== undefined && time[row] === latest.time && cutoff?.[row] === latest.cutoff;
      labels.forEach(({ column, sure }, label) => {
        const [before, now] = [latest.labels[label], texts[label][row]];
        if (before === now) return;
        latest.labels[label] = detached(now);
        if (before === undefined || !(sure || repeats)) return;
        const all = quote([...this.roles.series, column].map((key) => header.names[key]).join());
        const cause = `it changes from ${quote(before)} to ${quote(now)}${repeats ? " while the time repeats" : ""}, so it may tell series apart`;
        const cutoffHint = header.is(column, "date") ? `, or --cutoff ${header.show(column)}` : "";
        this.refuse(
          batch,
          row,
          column,
          `${cause}. Give --series ${all}${cutoffHint}, or --exclude ${header.show(column)}`,
        );
      });
      latest.time = time?.[row];
      latest.cutoff = cutoff?.[row];
    }
  }

  private refuse(batch: Batch, row: number, column: number, causeAndRemedy: string): never {
    throw new SafehedgeError(
      "input",
      `${batch.place(row)}, column ${this.roles.header.show(column)}: ${causeAndRemedy}.`,
    );
  }
}
