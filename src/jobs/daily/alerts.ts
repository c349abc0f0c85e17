// What a person should look at after a run. A usual day raises nothing.
import { quote } from "../../base/errors.ts";
import { counted, figure } from "../../base/text.ts";
import type { AlertKind, Alerts } from "../../engine/alerts.ts";
import type { Series } from "../../engine/series.ts";
import type { Plan } from "../../engine/settings.ts";
import { type Entry, isIssued, type Journal } from "./journal.ts";
import type { Revision } from "./journal-index.ts";
import type { SeriesMerge } from "./merge.ts";

/** An expert has vanished if it is missing from a round after speaking in this many before it, or in all that there were. */
const REGULAR_ROUNDS = 3;
/** A forecast is frozen if it stands for this many rounds, after changing in as many. Whole paths need to repeat only once. */
const FROZEN_ROUNDS = 3;
/** An outcome is wild if the baseline misses it by this many times its largest miss in at least so many earlier rows. */
const WILD_FACTOR = 5;
const LEAST_HISTORY = 8;
/** A series is close to its floor once it has less than this share of its budget left, and a trust below the other. */
const NEAR_FLOOR = 1 / 3;
const LOW_TRUST = 0.5;
/** Where the learner has nothing to gain, drifting there is usual. So it must also have lost this share of its budget from its best. */
const LEAST_FALL = 0.9;
/** Months differ in length, so a series' next round is awaited for a little less than its last interval. */
const INTERVAL_SHARE = 0.9;

/** Who and what a part had before the run. */
export interface Before {
  readonly experts: ReadonlySet<string>;
  /** Each series' latest moment. */
  readonly moments: ReadonlyMap<Series, number>;
}

export function beforeRun(journals: ReadonlyMap<Series, Journal>): Before {
  const experts = new Set<string>();
  for (const journal of journals.values()) for (const name of journal.experts) experts.add(name);
  return {
    experts,
    moments: new Map(
      [...journals].map(([series, { entries }]) => [series, entries.findLast(isIssued)?.moment ?? -Infinity]),
    ),
  };
}

/** The issued rows of each round, the latest last. */
export function roundsOf(entries: readonly Entry[]): Entry[][] {
  const rounds: Entry[][] = [];
  for (const entry of entries.filter(isIssued)) {
    if (entry.moment === rounds.at(-1)?.[0].moment) rounds[rounds.length - 1].push(entry);
    else rounds.push([entry]);
  }
  return rounds;
}

function where(series: Series, { label }: Entry): string {
  return [series.name === "" ? "" : ` of ${quote(series.name)}`, label === undefined ? "" : ` for ${label}`].join("");
}

/** What an expert said in a round's rows, or NaN. */
function saidBy(expert: number, round: readonly Entry[]): number[] {
  return round.flatMap(({ forecasts, issued }) =>
    Array.from({ length: issued.length / 2 }, (_, k) => forecasts[(expert * issued.length) / 2 + k] ?? Number.NaN),
  );
}

function isPresent(expert: number, round: readonly Entry[]): boolean {
  return round.some(({ forecasts, issued }) => !Number.isNaN(forecasts[(expert * issued.length) / 2] ?? Number.NaN));
}

function isSame(one: readonly number[], other: readonly number[]): boolean {
  return one.every((value, at) => at >= other.length || value === other[at]);
}

/** How many rounds in a row, up to the latest, an expert has said the very same, if that is unlike it. Otherwise 0. */
function frozenFor(expert: number, rounds: readonly Entry[][], experts: number): number {
  const back = (count: number, who = expert): number[] => saidBy(who, rounds[rounds.length - 1 - count]);
  const latest = back(0);
  let run = 1;
  while (run < rounds.length && isSame(latest, back(run))) run++;
  const isPath = new Set(back(run - 1)).size >= FROZEN_ROUNDS;
  if (run < (isPath ? 2 : FROZEN_ROUNDS) || rounds.length < run + FROZEN_ROUNDS - 1) return 0;
  for (let count = run; count < Math.min(rounds.length, run + FROZEN_ROUNDS); count++) {
    if (isSame(back(count), back(count - 1)) || back(count).some(Number.isNaN)) return 0;
  }
  // A naive model repeats itself whenever the outcomes do, and so may any model while the others do.
  const outcomes = rounds.flat().map(({ actual }) => actual);
  if (!isPath && outcomes.filter((actual) => actual === latest[0]).length > 1) return 0;
  const othersMoved = Array.from({ length: experts }, (_, other) => other).some(
    (other) => isPresent(other, rounds[rounds.length - 1]) && !isSame(back(0, other), back(1, other)),
  );
  return othersMoved ? run : 0;
}

/** Looks over one part once it has been replayed and finished. */
export class PartAlerts {
  /** By kind and expert: the series in which it holds, and its words for the first. */
  private readonly ofExperts = new Map<string, { kind: AlertKind; expert: string; series: string[]; words: string }>();

  constructor(
    private readonly alerts: Alerts,
    private readonly plan: Plan,
    private readonly before: Before,
    /** The rows that this run issued. */
    private readonly issuedNow: ReadonlySet<Entry>,
  ) {}

  check(merges: ReadonlyMap<Series, SeriesMerge>): void {
    for (const [series, merge] of merges) {
      this.checkOutcomes(series, merge);
      this.checkPromise(series, merge);
      this.checkExperts(series, merge.journal);
    }
    if (this.before.moments.size > 0) this.checkSeries(merges);
    for (const { kind, expert, series, words } of this.ofExperts.values()) {
      const place =
        series[0] === ""
          ? ""
          : series.length === 1
            ? `, in ${quote(series[0])}`
            : `, in ${figure(series.length)} series such as ${quote(series[0])}`;
      this.alerts.raise(kind, series.length === 1 ? series[0] : "", expert, () => `${quote(expert)} ${words}${place}.`);
    }
  }

  private checkOutcomes(series: Series, { index, journal, hasForgottenRevision }: SeriesMerge): void {
    const raise = (kind: AlertKind, word: () => string): void => this.alerts.raise(kind, series.name, undefined, word);
    const change = ({ entry, before, after }: Revision): string =>
      `The outcome${where(series, entry)} was revised from ${figure(before, 6)} to ${figure(after, 6)}`;
    const once = (revisions: readonly Revision[]): Revision[] => [
      ...new Map(revisions.map((one) => [one.entry.time, one])).values(),
    ];
    for (const one of once(index.revisions)) raise("revised-outcome", () => `${change(one)}, and counts as revised.`);
    for (const one of once(index.oldRevisions))
      raise("old-revision", () => `${change(one)}, too late to be counted anew.`);
    if (hasForgottenRevision) {
      raise(
        "old-revision",
        () =>
          `Outcomes${series.name && ` of ${quote(series.name)}`} were revised further back than the state remembers.`,
      );
    }
    if (!["point", "quantile"].includes(this.plan.context.shape)) return;
    const scored = journal.entries.filter((entry) => isIssued(entry) && !Number.isNaN(entry.actual));
    // Of a first run's history, only the latest outcome is news.
    const isNews = (entry: Entry): boolean =>
      this.issuedNow.has(entry) && (this.before.moments.has(series) || entry.time === scored.at(-1)?.time);
    const news = new Set([...index.answered, ...scored.filter(isNews)]);
    const expected = ({ issued }: Entry): number => issued[Math.floor(0.75 * issued.length)];
    const misses = scored.filter((entry) => !news.has(entry)).map((entry) => Math.abs(entry.actual - expected(entry)));
    const limit =
      misses.length < LEAST_HISTORY ? Infinity : WILD_FACTOR * misses.reduce((a, b) => Math.max(a, b)) || Infinity;
    for (const entry of new Map([...news].map((one) => [one.time, one])).values()) {
      if (!(Math.abs(entry.actual - expected(entry)) > limit)) continue;
      raise(
        "wild-outcome",
        () =>
          `The outcome${where(series, entry)} is ${figure(entry.actual, 6)}, where about ${figure(expected(entry))} was expected. If it is wrong, send the right one.`,
      );
    }
  }

  private checkPromise(series: Series, { journal, index, fresh }: SeriesMerge): void {
    const { name, totals, restarted, net } = series;
    const { budget } = this.plan.settings;
    const subject = name === "" ? "The series" : `Series ${quote(name)}`;
    if (restarted && !journal.wasRestarted) {
      this.alerts.raise(
        "promise-restarted",
        name,
        undefined,
        () =>
          `${subject} lies below its floor now that its books or its terms have changed, so its promise starts afresh from here.`,
      );
    }
    journal.wasRestarted = restarted;
    const isHeldBack = (journal.entries.findLast(isIssued)?.trust ?? 1) < LOW_TRUST;
    const left = totals.cushion(budget) / totals.badRound;
    const hasFallen = totals.bestLead - totals.lead.value >= LEAST_FALL * budget * totals.badRound;
    if (left >= budget) journal.wasNearFloor = false;
    // A series may stay there for months, which is news only once.
    const isNews = !journal.wasNearFloor && index.answered.length + fresh.length > 0;
    if (net && isNews && left < NEAR_FLOOR * budget && isHeldBack && hasFallen) {
      journal.wasNearFloor = true;
      this.alerts.raise(
        "near-floor",
        name,
        undefined,
        () =>
          `${subject} is within ${figure(left, 2)} bad rounds of its floor, so its forecasts will stay close to the baseline.`,
      );
    }
  }

  private checkExperts(series: Series, { entries, experts }: Journal): void {
    const rounds = roundsOf(entries.filter(({ stage }) => stage === "recent"));
    const latest = rounds.at(-1);
    if (!latest?.some((entry) => this.issuedNow.has(entry))) return;
    const earlier = rounds.findLastIndex(
      (round) => !round.every((entry) => this.issuedNow.has(entry)) && round !== latest,
    );
    const regular = rounds.slice(0, earlier < 0 ? -1 : earlier + 1).slice(-REGULAR_ROUNDS);
    experts.forEach((expert, i) => {
      const note = (kind: AlertKind, words: string): void => {
        const found = this.ofExperts.get(`${kind} ${expert}`) ?? { kind, expert, series: [] as string[], words };
        found.series.push(series.name);
        this.ofExperts.set(`${kind} ${expert}`, found);
      };
      if (this.before.moments.size > 0 && !this.before.experts.has(expert))
        note("expert-appeared", "is new, and has no record yet");
      if (!isPresent(i, latest)) {
        if (regular.length > 0 && regular.every((round) => isPresent(i, round)))
          note("expert-vanished", "has stopped forecasting");
        return;
      }
      const frozen = frozenFor(i, rounds, experts.length);
      if (frozen > 0) note("frozen-forecast", `has given the very same forecast for ${counted(frozen, "round")}`);
    });
  }

  private checkSeries(merges: ReadonlyMap<Series, SeriesMerge>): void {
    const latestOf = (moments: Iterable<number>): number => [...moments].reduce((a, b) => Math.max(a, b), -Infinity);
    const then = latestOf(this.before.moments.values());
    const now = latestOf([...this.issuedNow].map(({ moment }) => moment));
    for (const [series, { journal, fresh }] of merges) {
      const raise = (kind: AlertKind, words: string): void =>
        this.alerts.raise(kind, series.name, undefined, () => `Series ${quote(series.name)} ${words}.`);
      const last = this.before.moments.get(series);
      if (last === undefined) raise("series-appeared", "is new, and has no record yet");
      else if (fresh.length === 0) {
        const previous = journal.entries.findLast((entry) => isIssued(entry) && entry.moment < last)?.moment ?? last;
        const due = last + INTERVAL_SHARE * (last - previous);
        if (due >= then && due < now) raise("series-vanished", "has no forecasts in this run");
      }
    }
  }
}
