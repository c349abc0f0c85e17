import { refuseOption } from "../engine/arguments.ts";
import type { Options } from "../engine/options.ts";
import { type Plan, planFor, type SeriesKind, seriesKindOf } from "../engine/settings.ts";
import type { Part, Reading } from "../layouts/dataset.ts";
import { lossesFor } from "../losses/table.ts";

export function seriesKindIn({ columns: { series, time, cutoff } }: Reading): SeriesKind {
  return seriesKindOf({ series: series?.length ? series : undefined, time: time ?? cutoff });
}

export function isDated({ columns, files }: Reading): boolean {
  return columns.time !== undefined && files.some(({ dated }) => dated);
}

/** The options that one part takes. The user's loss is for the headline; another part takes it only if it can. */
export function optionsOfPart(parts: readonly Part[], index: number, options: Options): Options {
  const { shape } = parts[index];
  const fits = shape === parts[0].shape || lossesFor(shape).has(options.loss ?? "");
  const given = {
    ...options,
    loss: fits ? options.loss : undefined,
    tau: shape === parts[0].shape ? options.tau : undefined,
  };
  return Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
}

/** Options with a part's own defaults for what they leave open. */
export function withDefaults<O extends Omit<Options, "method">>({ defaults }: Part, options: O, reading: Reading): O {
  if (typeof options.block === "string" && !isDated(reading)) {
    refuseOption({
      option: "block",
      cause: "can follow the calendar only where the times are dates",
      remedies: [{ advice: "Give the number of rows in a round", choose: { option: "block" } }],
    });
  }
  // Pools by a column are pools, whatever the method's own default.
  const pool = reading.columns.poolBy === undefined ? {} : { pool: true };
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return { ...defaults, ...pool, ...Object.fromEntries(given) } as O;
}

export function planPart(part: Part, options: Options, reading: Reading, series = seriesKindIn(reading)): Plan {
  return planFor(part.shape, withDefaults(part, options, reading), series);
}
