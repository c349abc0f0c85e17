import { quote } from "../../base/errors.ts";
import type { Batch } from "../../formats/table.ts";
import { keyRemedies } from "../detect/key-remedies.ts";
import type { Roles } from "../detect/roles.ts";

/** Times that have run one way for this many steps are in order. */
const ORDERED_STEPS = 3;

interface LatestRow {
  time?: number;
  made?: number;
  /** The code of each label. */
  readonly labels: number[];
  /** How many steps the times have taken, forward or backward, or NaN once they have gone both ways. */
  steps: number;
}

/** An unused column that changes as the time stands still or starts over is very likely a key. */
export class LabelCheck {
  private readonly latest: LatestRow[] = [];

  constructor(private readonly roles: Roles) {}

  check(batch: Batch, series: Int32Array, time: Float64Array | undefined, made: Float64Array | undefined): void {
    const { labels, header } = this.roles;
    const coded = labels.map(({ column }) => batch.coded(column));
    for (let row = 0; row < batch.length; row++) {
      this.latest[series[row]] ??= { labels: [], steps: 0 };
      const latest = this.latest[series[row]];
      const step = Math.sign((time?.[row] as number) - (latest.time as number));
      const repeats = step === 0 && made?.[row] === latest.made;
      const startsOver = !made && step * latest.steps <= -ORDERED_STEPS;
      for (let label = 0; label < labels.length; label++) {
        const [{ column, sure }, { codes, texts }] = [labels[label], coded[label]];
        const before = latest.labels[label];
        latest.labels[label] = codes[row];
        if (before === undefined || before === codes[row] || !(sure || repeats || startsOver)) continue;
        const when = repeats ? " while the time repeats" : startsOver ? " as the time starts over" : "";
        const cause = `column ${header.show(column)} changes from ${quote(texts[before])} to ${quote(texts[codes[row]])}${when}`;
        header.refuse(cause, keyRemedies(this.roles, column, !startsOver), column, batch.place(row));
      }
      if (step) latest.steps = step * latest.steps < 0 ? Number.NaN : latest.steps + step;
      latest.time = time?.[row];
      latest.made = made?.[row];
    }
  }
}
