import { EMPTY } from "../../base/vectors.ts";
import type { Field, Lesson } from "./lesson.ts";

/** The kept weights are put on trial after this many calm steps. */
const TRIAL = 500;
/** From this many calm steps on, the share of rows that is studied falls with their square, down to the least. */
const SETTLED = 1000;
const LEAST_SHARE = 1 / 32;
/** A series that changed is likely to change again: an alarm adds this many steps of study, twice as many each time. */
const RETREAT = 4000;
/** The kept weights are renewed after this many studied rows. */
const RENEWAL = 16;
/** In error variances: what the full blend may gain on the kept weights per row, and beyond that in any stretch. */
const ALLOWANCE = 0.02;
const MOST_GAIN = 5;
/** Within this many rows, no expert may ask for more weight by more than this many standard errors. */
const WINDOW = 250;
const MOST_DRIFT = 5;
/** Recent squared errors may be this many times the lasting ones. */
const MOST_UNREST = 2.5;
/** Its multiples spread evenly over [0, 1) without falling in step with any season. */
const GOLDEN = (Math.sqrt(5) - 1) / 2;

/**
 * Saves the work of weighing on long, calm series: most rows reuse the latest weights, and only a sample is studied in
 * full. Three alarms bring full study back. The full blend beats the kept weights, the errors lean to one side or expert,
 * or they grow.
 */
export class Routine {
  /** `drift` holds, per expert, and last for the bias, the sum of its pulls in this window and of their squares. */
  readonly state = { weights: EMPTY, drift: EMPTY, steps: 0, share: 1, gain: 0, checks: 0, watched: 0, alarms: 0 };

  resize(experts: number): void {
    this.state.weights = new Float64Array(experts);
    this.state.drift = new Float64Array(2 * experts + 2);
    this.restart(Math.min(0, this.state.steps));
  }

  /** Whether the kept weights will do for this row. */
  covers(id: number, { ordinary }: Field): boolean {
    const draw = id * GOLDEN;
    return ordinary === true && draw - Math.floor(draw) >= this.state.share;
  }

  /** Less the centre, like a mixer's. */
  mix({ experts, forecasts, centre }: Field): number {
    const { weights } = this.state;
    let total = 0;
    for (let i = 0; i < experts; i++) total += weights[i] * (forecasts[i] - centre);
    return total;
  }

  /** Decides how much to study next. Returns whether the caller must now write new weights for this field. */
  learn(field: Field, lesson: Lesson): boolean {
    const { state } = this;
    state.steps += lesson.seriesStep;
    if (state.steps < TRIAL || field.ordinary === false) return false;
    const pull = lesson.pull(lesson.outcome - lesson.proposal);
    const { studied } = lesson;
    if (studied === true && state.checks > 0) {
      const step = lesson.mix - field.centre - this.mix(field);
      state.gain = Math.max(0, state.gain + step * (2 * pull + step) * lesson.inverseVariance - ALLOWANCE);
    }
    if (state.gain > MOST_GAIN || lesson.unrest > MOST_UNREST || this.drifts(field, lesson.mix, pull)) {
      this.restart(-RETREAT * 2 ** state.alarms++);
      return false;
    }
    if (studied === false) return false;
    if (state.checks > RENEWAL) state.share = Math.max(LEAST_SHARE, (SETTLED / state.steps) ** 2);
    return state.checks++ % RENEWAL === 0;
  }

  private drifts({ experts, forecasts }: Field, mix: number, pull: number): boolean {
    const { state } = this;
    const { drift } = state;
    for (let at = 0, end = 2 * experts; at < end; at += 2) {
      const wish = pull * (forecasts[at >> 1] - mix);
      drift[at] += wish;
      drift[at | 1] += wish * wish;
    }
    drift[2 * experts] += pull;
    drift[2 * experts + 1] += pull * pull;
    if (++state.watched < WINDOW) return false;
    // An expert who asks for less weight may already have none, but the bias can move both ways.
    drift[2 * experts] = Math.abs(drift[2 * experts]);
    let alarm = false;
    for (let i = 0; i <= experts; i++) alarm ||= drift[2 * i] > MOST_DRIFT * Math.sqrt(drift[2 * i + 1]);
    state.watched = 0;
    drift.fill(0);
    return alarm;
  }

  private restart(steps: number): void {
    const { state } = this;
    state.steps = steps;
    state.share = 1;
    state.gain = 0;
    state.checks = 0;
    state.watched = 0;
    state.drift.fill(0);
  }
}
