import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { createAllocator, createCombiner } from "../../src/index.ts";
import { Ledger } from "../../src/net/ledger.ts";
import { Totals } from "../../src/net/totals.ts";
import { Audit } from "../support/promise.ts";
import { scripted } from "../support/scripted.ts";
import { draws } from "../support/simulate.ts";

const LEVELS = [0.1, 0.5, 0.9];
const pinball = (forecast, actual, tau) => Math.max((1 - tau) * (forecast - actual), tau * (actual - forecast));
const EVENT = { say: (_value, uniform) => uniform() ** 2, happen: (chosen, baseline) => Number(chosen > baseline) };

const LOSSES = {
  square: { score: (forecast, actual) => (forecast - actual) ** 2 },
  absolute: { score: (forecast, actual) => Math.abs(forecast - actual) },
  percentage: { score: (forecast, actual) => Math.abs((forecast - actual) / actual) },
  pinball: { score: (forecast, actual) => pinball(forecast, actual, 0.9), options: { loss: "pinball", tau: 0.9 } },
  quantiles: {
    score: (forecast, actual) => LEVELS.reduce((total, tau, k) => total + pinball(forecast[k], actual, tau), 0),
    options: { levels: LEVELS },
    say: (value, uniform) => LEVELS.map((_, k) => value + k * Math.abs(value) * uniform() * 1e-3),
  },
  log: { ...EVENT, score: (chance, actual) => -Math.log(Math.max(1e-15, actual === 1 ? chance : 1 - chance)) },
  brier: { ...EVENT, score: (chance, actual) => (chance - actual) ** 2 },
};

const LEARNERS = {
  auto: () => "auto",
  mlpol: () => "mlpol",
  hostile: (wild) => scripted((mean) => mean + wild() * 10),
  broken: (wild) =>
    scripted((mean) => [Number.NaN, Infinity, -1e300, 1e90, mean + 1][Math.floor(Math.abs(wild())) % 5]),
};

const scenarios = fc.record({
  seed: fc.nat(),
  loss: fc.constantFrom(...Object.keys(LOSSES)),
  learner: fc.constantFrom(...Object.keys(LEARNERS)),
  baseline: fc.constantFrom("average", "median", "a", { a: 0.7, b: 0.3 }),
  budget: fc.constantFrom(0, 0.01, 1, 1, 5),
  level: fc.constantFrom(0, 1, -50, 1e9),
  scale: fc.constantFrom(1e-6, 1, 1e6),
  heavyTails: fc.boolean(),
  /** How often the outcome is chosen after seeing the forecast, to hurt it, or at first to flatter it. */
  spite: fc.constantFrom(0, 0.5, 1),
  flattery: fc.constantFrom(0, 0, 20),
  /** The most rows in a round, and the most that are pending, which makes rounds overlap. */
  mostRows: fc.constantFrom(1, 1, 4, 12),
  mostPending: fc.constantFrom(1, 1, 3, 30),
});

/** Plays a scenario with sleeping experts, and outcomes that come in any order or never. */
function worstTrail(scenario) {
  const { seed, loss, learner, baseline, budget, level, scale, heavyTails, spite, flattery, mostRows, mostPending } =
    scenario;
  const { uniform, normal } = draws(seed);
  const wild = () => scale * (heavyTails ? Math.tan(Math.PI * (uniform() - 0.5)) ** 3 : normal());
  const { score, options = { loss }, say = (value) => value, happen = (value) => value } = LOSSES[loss];
  const method = LEARNERS[learner](wild);
  const combiner = createCombiner({ experts: ["a", "b", "c"], method, ...options, baseline, budget });
  const audit = new Audit();
  const pending = [];
  for (let round = 0; round < 60; round++) {
    const row = () => [0, 1, 2].map((i) => (i !== round % 3 && uniform() < 0.3 ? null : say(level + wild(), uniform)));
    audit.check();
    for (const forecast of combiner.predictRound(Array.from({ length: Math.ceil(uniform() * mostRows) }, row))) {
      pending.push({ ...forecast, round });
    }
    while (pending.length >= mostPending || (pending.length > 0 && uniform() < 0.1)) {
      const [{ id, value, baseline: safe, round: issuedIn }] = pending.splice(
        Math.floor(uniform() * pending.length),
        1,
      );
      const [ours, theirs] = [[value].flat(), [safe].flat()];
      // Beyond the baseline, away from our forecast, is where a step costs most.
      const away = theirs[0] - Math.sign(ours[0] - theirs[0]) * Math.abs(wild()) * (uniform() < 0.5 ? 1 : 0);
      const chosen = round < flattery ? ours[0] : uniform() < spite ? away : level + wild();
      const actual = happen(chosen, theirs[0]);
      if (uniform() < 0.03 || (loss === "percentage" && Math.abs(actual) < 1e-50) || Math.abs(actual) > 1e60)
        combiner.giveUp(id);
      else {
        combiner.observe(id, actual);
        audit.add(score(value, actual), score(safe, actual), issuedIn);
      }
    }
  }
  audit.check();
  return audit.worstTrail;
}

const promise = fc.property(scenarios, (scenario) => worstTrail(scenario) <= scenario.budget);

test("both halves of the promise hold at every moment, whatever the data, the learner and the order of outcomes", () => {
  fc.assert(promise, { seed: 1, numRuns: Number(process.env.PROMISE_RUNS ?? 600) });
});

describe("the same property fails if the ledger", () => {
  afterEach(() => vi.restoreAllMocks());
  const fails = () =>
    expect(fc.check(promise, { seed: 1, numRuns: 600, endOnFailure: true }).counterexample).toBeTruthy();

  test("overstates the cushion by a tenth of the budget", () => {
    const { cushion } = Ledger.prototype;
    vi.spyOn(Ledger.prototype, "cushion").mockImplementation(function () {
      return cushion.call(this) + 0.1 * this.budget * this.totals.badRound;
    });
    fails();
  });

  test("forgets the forecasts that are pending", () => {
    vi.spyOn(Ledger.prototype, "release").mockImplementation(() => undefined);
    vi.spyOn(Ledger.prototype, "book").mockImplementation(() => undefined);
    fails();
  });

  test("lets all of a lead be given back", () => {
    vi.spyOn(Totals.prototype, "kept", "get").mockReturnValue(0);
    fails();
  });

  test("prices only the first row of a round", () => {
    const { measure } = Ledger.prototype;
    vi.spyOn(Ledger.prototype, "measure").mockImplementation(function (step, forecast) {
      const { length } = step;
      step.length = 1;
      measure.call(this, step, forecast);
      step.length = length;
    });
    fails();
  });
});

test("with a budget of 0, or a proposal that is not finite, the baseline is issued", () => {
  for (const options of [{ budget: 0 }, { method: scripted(() => Number.NaN) }]) {
    const combiner = createCombiner({ experts: ["a", "b"], screen: false, ...options });
    for (let round = 0; round < 20; round++) {
      const { id, value, weights, trust } = combiner.predict([0, 1]);
      expect({ value, weights, trust }).toEqual({ value: 0.5, weights: [0.5, 0.5], trust: 0 });
      combiner.observe(id, 0);
    }
  }
});

test("the promise holds for gains in any range, even for a rule whose weights are no distribution", () => {
  const settings = fc.record({ seed: fc.nat(), budget: fc.constantFrom(0.1, 1, 3), width: fc.constantFrom(1, 200) });
  const holds = ({ seed, budget, width }) => {
    const { uniform, normal } = draws(seed);
    const weigh = (_awake, weights) => {
      for (let i = 0; i < 3; i++) weights[i] = uniform() < 0.02 ? Number.NaN : normal();
      return uniform();
    };
    const method = { name: "wild", summary: "", rule: () => ({ state: {}, resize() {}, update() {}, weigh }) };
    const allocator = createAllocator({ experts: ["a", "b", "c"], method, budget, range: [-width, 0] });
    let trail = 0;
    for (let round = 0; round < 200; round++) {
      const weights = allocator.weights();
      const gains = weights.map((weight) => (weight < 1 / 3 ? 0 : -width));
      trail += gains.reduce((total, gain, i) => total + (1 / 3 - weights[i]) * gain, 0);
      allocator.observe(gains);
      const total = weights[0] + weights[1] + weights[2];
      if (!(trail <= budget * width && Math.min(...weights) >= 0 && Math.abs(total - 1) < 1e-12)) return false;
    }
    return true;
  };
  fc.assert(fc.property(settings, holds), { seed: 1, numRuns: 40 });
});
