import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { createAllocator, createCombiner } from "../../src/index.ts";
import { Ledger } from "../../src/net/ledger.ts";
import { Audit } from "../support/promise.ts";
import { scripted } from "../support/scripted.ts";
import { draws } from "../support/simulate.ts";

const LOSSES = {
  square: (forecast, actual) => (forecast - actual) ** 2,
  absolute: (forecast, actual) => Math.abs(forecast - actual),
  percentage: (forecast, actual) => Math.abs((forecast - actual) / actual),
  pinball: (forecast, actual) => Math.max(0.1 * (forecast - actual), 0.9 * (actual - forecast)),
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
  /** How often the outcome is chosen after seeing the forecast. */
  spite: fc.constantFrom(0, 0.5, 1),
  mostPending: fc.constantFrom(1, 1, 3, 30),
});

/** Plays a scenario with sleeping experts, and outcomes that come in any order or never. */
function worstTrail({ seed, loss, learner, baseline, budget, level, scale, heavyTails, spite, mostPending }) {
  const { uniform, normal } = draws(seed);
  const wild = () => scale * (heavyTails ? Math.tan(Math.PI * (uniform() - 0.5)) ** 3 : normal());
  const method = LEARNERS[learner](wild);
  const tau = loss === "pinball" ? 0.9 : undefined;
  const combiner = createCombiner({ experts: ["a", "b", "c"], method, loss, tau, baseline, budget });
  const audit = new Audit();
  const pending = [];
  for (let round = 0; round < 150; round++) {
    const said = [0, 1, 2].map((i) => (i !== round % 3 && uniform() < 0.3 ? null : level + wild()));
    pending.push(combiner.predict(said));
    while (pending.length >= mostPending || (pending.length > 0 && uniform() < 0.1)) {
      const [{ id, value, baseline: safe }] = pending.splice(Math.floor(uniform() * pending.length), 1);
      if (!combiner.pending().includes(id)) continue;
      // Beyond the baseline, away from our forecast, is where a step costs most.
      const away = safe - Math.sign(value - safe) * Math.abs(wild()) * (uniform() < 0.5 ? 1 : 0);
      const actual = uniform() < spite ? away : level + wild();
      if (uniform() < 0.03 || Math.abs(actual) < 1e-50) combiner.giveUp(id);
      else {
        combiner.observe(id, actual);
        audit.add(LOSSES[loss](value, actual), LOSSES[loss](safe, actual));
      }
    }
  }
  return audit.worstTrail;
}

const promise = fc.property(scenarios, (scenario) => worstTrail(scenario) <= scenario.budget);

test("the promise holds after every round, whatever the data, the learner and the order of outcomes", () => {
  fc.assert(promise, { seed: 1, numRuns: Number(process.env.PROMISE_RUNS ?? 600) });
});

describe("the same property fails if the ledger", () => {
  afterEach(() => vi.restoreAllMocks());
  const fails = () =>
    expect(fc.check(promise, { seed: 1, numRuns: 600, endOnFailure: true }).counterexample).toBeTruthy();

  test("overstates the cushion by a tenth of the budget", () => {
    const { cushion } = Ledger.prototype;
    vi.spyOn(Ledger.prototype, "cushion").mockImplementation(function () {
      return cushion.call(this) + 0.1 * this.budget * this.score.badRound;
    });
    fails();
  });

  test("forgets the forecasts that are pending", () => {
    vi.spyOn(Ledger.prototype, "release").mockImplementation(() => undefined);
    vi.spyOn(Ledger.prototype, "book").mockImplementation(() => undefined);
    fails();
  });
});

test("with a budget of 0, or a proposal that is not finite, the baseline is issued", () => {
  for (const options of [{ budget: 0 }, { method: scripted(() => Number.NaN) }]) {
    const combiner = createCombiner({ experts: ["a", "b"], ...options });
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
