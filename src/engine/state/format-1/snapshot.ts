import { type Form, readForm } from "../../arguments.ts";
import type { Settings } from "../../settings.ts";
import { migrateSettings, migrateTrack, type OldTrack } from "./track.ts";

interface OldSnapshot extends Form {
  readonly settings: Settings;
  readonly track: OldTrack;
}

/** A combiner's or an allocator's snapshot of format 1, in the present format. */
export function migrateSnapshot(content: object, kind: "snapshot" | "allocator"): object {
  const { track, settings, ...rest } = content as OldSnapshot;
  const shape = kind === "allocator" ? "gains" : readForm(rest, settings.loss).shape;
  const { account, learner, pool, latest } = migrateTrack(track, shape, settings, false);
  const block = { rows: latest.rows, moment: account.rows.issued - latest.rows, nextTime: account.rows.issued };
  return { ...rest, settings: migrateSettings(settings), account, pool, learner, block };
}
