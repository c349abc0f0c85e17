import { quote, SafehedgeError } from "../../base/errors.ts";
import type { Batch } from "../../formats/table.ts";
import type { Roles } from "../detect/roles.ts";
import { KeyIndex, Numbering, reaching } from "../pivot/key-index.ts";

/**
 * Rows that share a date are joined across files in the order in which they come. Where a column gives their hours,
 * this makes sure that the hours agree, since one missing row would shift the rest of its day.
 */
export class HourCheck {
  private readonly index = new KeyIndex();
  private readonly spellings = new Numbering<string>();
  private hours = new Int32Array(0);

  /** `entries` has each row's place in `keys`, or -1. */
  check({ header, time, timeParts, series }: Roles, batch: Batch, keys: KeyIndex, entries: Int32Array): void {
    const column = timeParts?.at(-1);
    if (column === undefined || time === undefined) return;
    batch.text(column).forEach((text, row) => {
      const entry = entries[row];
      if (entry < 0) return;
      const hour = this.spellings.of(text.replace(/^0(?=\d)|(?:[:.]0+)+$/g, ""));
      const known = this.index.length;
      const at = this.index.add(keys.series(entry), keys.cutoff(entry), keys.time(entry), keys.nth(entry));
      this.hours = reaching(this.hours, at);
      if (at === known) this.hours[at] = hour;
      if (this.hours[at] === hour) return;
      const name = header.show(column);
      throw new SafehedgeError("input", {
        place: batch.place(row),
        column: header.names[column],
        cause: `${name} is ${quote(text)} where another row for its place has ${quote(this.spellings.items[this.hours[at]])}`,
        remedies: [
          { advice: `Join ${header.show(time)} and ${name} into one time` },
          {
            advice: "To make each a series of its own",
            set: { series: [...series, column].map((key) => header.names[key]) },
          },
        ],
      });
    });
  }
}
