// Whether a gain rests on outcomes that the forecasts may not have had.
import type { Problem, Remedy } from "../../base/errors.ts";
import { counted, percent } from "../../base/text.ts";
import type { Period } from "../../engine/options.ts";
import type { Plan } from "../../engine/settings.ts";
import { calendarOf } from "./calendar-blocks.ts";
import { type BySeries, type Cycle, cycleOf, growthOf, lessOwnBias, memoryOf, standardised } from "./errors.ts";
import { type OrderedRows, SampleReplay, type Schedule } from "./replays.ts";

/** A loss of gain matters from this much, if it is also this share of the gain or else twice as much. */
export const LEAST_DROP = 0.05;
const LEAST_SHARE = 1 / 3;
/** Fewer scored rows are no evidence. */
const LEAST_ROWS = 24;
/** Without a cycle, outcomes are held back for at most this many rounds, and this share of a series. */
const LONGEST_DELAY = 8;
const DELAY_SHARE = 1 / 8;
/** Series of up to this many rows are often one test window each. */
const LONGEST_WINDOW = 60;
const LEAST_PANEL = 4;
/** Errors that end this many times as large as they began look like those of one origin. */
const LEAST_GROWTH = 1.5;

/** What the sample is of. */
export interface Sampled {
  readonly isDated: boolean;
  readonly lacksSeries: boolean;
  readonly lacksRows: boolean;
}

/** A way in which the forecasts may have been made. */
interface Suspect {
  readonly schedule: Schedule;
  /** It goes on from `if`. */
  readonly condition: string;
}

function matters(gain: number, heldBack: number): boolean {
  const drop = gain - Math.max(0, heldBack);
  return drop >= LEAST_DROP && drop >= Math.min(2 * LEAST_DROP, LEAST_SHARE * gain);
}

function isPanel(errors: BySeries): boolean {
  return errors.length >= LEAST_PANEL && errors.every(({ length }) => length <= LONGEST_WINDOW);
}

function delayed(delay: number): Suspect {
  return { schedule: { delay }, condition: `each row was forecast ${delay + 1} steps ahead` };
}

function cyclic({ block, phase }: Omit<Cycle, "isClear">): Suspect {
  if (typeof block === "string") return { schedule: { block }, condition: `each ${block} was forecast at once` };
  const condition = `each ${block} rows were forecast at once`;
  // Blocks count from the first row. A delay is safe wherever they start.
  return phase === 0
    ? { schedule: { block }, condition }
    : { schedule: { delay: block - 1 }, condition: `${condition}, after the first ${phase}` };
}

function oneOrigin(block: number, series: number): Suspect {
  return {
    schedule: { block },
    condition: `all ${block} rows${series > 1 ? " of a series" : ""} were forecast at once`,
  };
}

/** The schedules that the errors point to and under which the gain shrinks, the likeliest first. */
function suspectsOf(
  errors: BySeries,
  calendar: ReadonlyMap<Period, BySeries>,
  isWhole: boolean,
  shrinks: (suspect: Suspect, from?: number) => boolean,
): Suspect[] {
  const longest = Math.max(...errors.map(({ length }) => length));
  // In short series, a bias of their own is also what one origin leaves. In long ones it is there to be learned.
  const unexplained = isPanel(errors) ? errors : lessOwnBias(errors);
  const delay = memoryOf(unexplained, Math.max(1, Math.min(LONGEST_DELAY, Math.floor(DELAY_SHARE * longest))));
  const isShort = isWhole && longest <= LONGEST_WINDOW;
  const grows = isWhole && growthOf(errors) >= LEAST_GROWTH;
  if (delay === 0 && !(isPanel(errors) && grows)) return [];
  const whole = oneOrigin(longest, errors.length);
  const cycle = cycleOf(unexplained, calendar);
  if (cycle?.isClear && shrinks(cyclic(cycle))) return [cyclic(cycle), ...(isPanel(errors) ? [whole] : [])];
  if (isPanel(errors)) return shrinks(whole) ? [whole, ...(delay > 0 ? [delayed(delay)] : [])] : [];
  // Any learner starts later when outcomes do, so the first rows are no evidence.
  if (!shrinks(delayed(delay), Math.floor(longest / 4))) return [];
  const guess = calendar.has("day") ? { block: "day" as const, phase: 0 } : isShort && cycle;
  // Errors that stay alike for longer than was tried name no delay, so the other guess is better.
  const others = guess ? [cyclic(guess), ...(delay < LONGEST_DELAY ? [delayed(delay)] : [])] : [delayed(delay)];
  // Errors that are alike only from one row to the next were not forecast many at once.
  if (delay === 1 && !isShort) others.reverse();
  return grows ? [whole, ...others] : isShort ? [...others, whole] : others;
}

/** Asks if the plan's gain on the sample depends on each outcome being known before the next row. */
export function doubtfulGain(rows: OrderedRows, plan: Plan, sampled: Sampled): Problem | undefined {
  const replay = new SampleReplay(rows, plan);
  const errors = standardised(replay.baselineErrors()).map((own) =>
    own.subarray(0, own.findLastIndex(Number.isFinite) + 1),
  );
  const scored = errors.reduce((total, own) => total + own.filter(Number.isFinite).length, 0);
  if (scored < LEAST_ROWS || replay.gain() < LEAST_DROP) return undefined;
  const heldBack = ({ schedule }: Suspect, from = 0): number => new SampleReplay(rows, plan, schedule).gain(from);
  const calendar = sampled.isDated ? calendarOf(rows) : new Map();
  const suspects = suspectsOf(errors, calendar, !sampled.lacksRows, (suspect, from) =>
    matters(replay.gain(from), heldBack(suspect, from)),
  );
  if (suspects.length === 0) return undefined;
  // A gain that one expert has by itself, with errors that look like those of one step, needs no recent outcome.
  const best = isPanel(errors) ? undefined : replay.bestExpert();
  if (best && !matters(replay.gain(), best.gain) && memoryOf(lessOwnBias(standardised(best.errors)), 1) === 0)
    return undefined;
  const [likeliest] = suspects;
  const left = heldBack(likeliest);
  const sample = sampled.lacksRows || sampled.lacksSeries ? ` in a sample of ${counted(scored, "row")}` : "";
  const remedies: Remedy[] = suspects.map(({ schedule, condition }) => ({ advice: `If ${condition}`, set: schedule }));
  remedies.splice(1, 0, { advice: "If each outcome was known before the next row was forecast", set: { delay: 0 } });
  return {
    cause:
      "The input does not say when its forecasts were made, and the result depends on it. " +
      `The gain over the baseline${sample} is ${percent(replay.gain(), 0)} if each outcome was known before the next row, ` +
      `but ${left < 0.005 ? "none" : percent(left, 0)} if ${likeliest.condition}`,
    remedies: [...remedies, { advice: "If rounds have another length", choose: { option: "block" } }],
  };
}
