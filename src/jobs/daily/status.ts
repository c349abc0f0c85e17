import { Engine } from "../../engine/engine.ts";
import type { Options } from "../../engine/options.ts";
import { Replay } from "../../engine/replay.ts";
import { planFor, type Settings } from "../../engine/settings.ts";
import { FORMAT, restoring } from "../../engine/snapshot.ts";
import { closeAccounts, describePending } from "../accounts.ts";
import type { PendingForecast, SeriesSummary } from "../summary.ts";
import { Book } from "./book.ts";
import type { State } from "./state-format.ts";

export interface SeriesStatus extends Omit<SeriesSummary, "next"> {
  /** Every forecast whose outcome has not come, in order of issue. */
  readonly awaiting: readonly PendingForecast[];
}

export interface PartStatus {
  readonly part: string;
  readonly settings: Settings;
  readonly series: readonly SeriesStatus[];
}

/** How a daily job stands: plain JSON, with the headline part at the top. */
export interface Status extends PartStatus {
  readonly format: number;
  readonly otherParts: readonly PartStatus[];
}

/** As in a run's summary, outcomes that have come but are not due yet count as scored. */
export function statusOf(state: State, what: string): Status {
  const { parts } = state.header;
  const books = restoring(what, () =>
    parts.map(({ name, shape, settings }) => {
      const engine = new Engine(planFor(shape, settings as Options), { scoreExperts: true });
      return new Book(name, new Replay(engine), { givenUp: 0 }, false);
    }),
  );
  Book.restore(books, state, what);
  const [headline, ...otherParts] = parts.map(({ name, settings }, index): PartStatus => {
    const { replay } = books[index];
    const { engine } = replay;
    const series = Array.from(closeAccounts(replay), ([{ summary }, track]) => {
      const { next: _next, ...standing } = summary;
      return {
        ...standing,
        awaiting: track.timeline.pending().map((ticket) => describePending(engine, track, ticket)),
      };
    });
    return { part: name, settings, series };
  });
  return { format: FORMAT, ...headline, otherParts };
}
