import { some } from "../words.ts";
import type { Book } from "./book.ts";

interface Members {
  readonly series: ReadonlySet<string>;
  readonly experts: ReadonlySet<string>;
}

export function membersOf({ replay: { engine } }: Book): Members {
  const rosters = new Set([...engine.tracks.values()].map(({ roster }) => roster));
  return { series: new Set(engine.tracks.keys()), experts: new Set([...rosters].flatMap(({ names }) => names)) };
}

/** A renamed column, a forgotten --exclude or a respelled id starts from nothing, so newcomers are named. */
export function newcomerNotes(before: Members, after: Members): string[] {
  return (["series", "experts"] as const).flatMap((kind) => {
    const joined = [...after[kind]].filter((name) => !before[kind].has(name));
    return joined.length > 0 ? [`New ${kind}, with no record yet: ${some(joined, 8)}.`] : [];
  });
}
