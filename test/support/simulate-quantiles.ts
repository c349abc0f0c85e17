import { draws } from "./simulate.ts";

const LEVELS = [0.025, 0.1, 0.25, 0.5, 0.75, 0.9, 0.975];
const NORMAL_QUANTILES = [-1.96, -1.2816, -0.6745, 0, 0.6745, 1.2816, 1.96];

/**
 * A hub's history for `backtest`: series of very different sizes, and teams whose log-normal forecasts are as wide as
 * their errors, times `width`. The first `wild` teams triple their quantiles in a share `often` of their forecasts.
 */
export function simulateHub({
  seed = 1,
  series = 5,
  teams = 15,
  cutoffs = 20,
  horizons = 1,
  wild = 0,
  often = 1,
  width = 1,
  asleep = 0,
  /** How far the teams' own errors differ, how large they are, and how large their lasting biases are. */
  variety = 0.5,
  noise = 0.1,
  bias = 0.05,
} = {}) {
  const { uniform, normal } = draws(seed);
  const traits = Array.from({ length: teams }, () => ({
    own: noise * Math.exp(variety * normal()),
    lean: bias * normal(),
  }));
  const rows = [];
  for (let s = 0; s < series; s++) {
    const size = 100 * Math.exp(normal());
    const phase = 6 * uniform();
    const expected = (time) => size * Math.exp(Math.sin(time / 5 + phase));
    const shocks = Array.from({ length: cutoffs + horizons + 1 }, () => 0.15 * normal());
    for (let cutoff = 1; cutoff <= cutoffs; cutoff++) {
      for (let time = cutoff + 1; time <= cutoff + horizons; time++) {
        const stretch = Math.sqrt(time - cutoff);
        const forecasts = traits.map(({ own, lean }, team) => {
          const factor = team < wild && uniform() < often ? 3 : 1;
          const centre = factor * expected(time) * Math.exp(lean + own * stretch * normal());
          const spread = width * Math.hypot(0.15, own * stretch);
          return uniform() < asleep ? null : NORMAL_QUANTILES.map((z) => centre * Math.exp(spread * z));
        });
        rows.push({ series: `s${s}`, cutoff, time, forecasts, actual: expected(time) * Math.exp(shocks[time]) });
      }
    }
  }
  const column = (name) => rows.map((row) => row[name]);
  return {
    experts: traits.map((_, team) => `team${team}`),
    levels: LEVELS,
    ...{ series: column("series"), cutoff: column("cutoff"), time: column("time") },
    ...{ forecasts: column("forecasts"), actual: column("actual") },
  };
}

/** The pinball loss of one row of issued quantiles. */
export function pinballAt({ levels, actual }, issued, row) {
  let total = 0;
  levels.forEach((level, k) => {
    const error = actual[row] - issued[row * levels.length + k];
    total += Math.max(level * error, (level - 1) * error);
  });
  return total;
}

/** Loss relative to the baseline's over the cutoffs from `first` on, as a geometric mean over series. */
export function relativeLoss(data, { combined, baseline }, first = -Infinity) {
  const totals = new Map();
  data.series.forEach((name, row) => {
    if (data.cutoff[row] < first || Number.isNaN(data.actual[row] + combined[row * data.levels.length])) return;
    const [ours, theirs] = totals.get(name) ?? [0, 0];
    totals.set(name, [ours + pinballAt(data, combined, row), theirs + pinballAt(data, baseline, row)]);
  });
  const logs = [...totals.values()].map(([ours, theirs]) => Math.log(ours / theirs));
  return Math.exp(logs.reduce((a, b) => a + b) / logs.length);
}

/** Probabilities of categories from experts of varied skill. `power` under 1 makes them timid; `certain` ones say 0 or 1. */
export function simulateCategories({
  seed = 1,
  rounds = 300,
  experts = 6,
  width = 4,
  power = 1,
  noise = 0.5,
  variety = 0.7,
  certain = 0,
} = {}) {
  const { uniform, normal } = draws(seed);
  const spreads = Array.from({ length: experts }, () => noise * Math.exp(variety * normal()));
  const softmax = (scores) =>
    scores.map((score) => 1 / scores.reduce((sum, other) => sum + Math.exp(other - score), 0));
  const forecasts = [];
  const actual = [];
  for (let round = 0; round < rounds; round++) {
    const scores = Array.from({ length: width }, () => 1.2 * normal());
    // The largest score after Gumbel noise is a draw from their softmax.
    const shaken = scores.map((score) => score - Math.log(-Math.log(uniform())));
    actual.push(shaken.indexOf(Math.max(...shaken)));
    forecasts.push(
      spreads.map((spread, expert) => {
        const seen = scores.map((score) => power * (score + spread * normal()));
        return expert < certain ? seen.map((score) => Number(score === Math.max(...seen))) : softmax(seen);
      }),
    );
  }
  const names = (prefix, length) => Array.from({ length }, (_, i) => `${prefix}${i}`);
  return { experts: names("e", experts), categories: names("c", width), forecasts, actual };
}
