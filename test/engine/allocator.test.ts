import { describe, expect, test } from "vitest";
import { createAllocator, createCombiner, restoreAllocator, SafehedgeError } from "../../src/index.ts";
import { coins, play, repeat, UP } from "../support/gains.ts";

const experts = ["a", "b"];

test("by default it needs no horizon, starts level and follows a leader", () => {
  const allocator = createAllocator({ experts });
  expect(allocator.weights()).toEqual([0.5, 0.5]);
  for (const round of repeat(20, UP)) allocator.observe(round);
  expect(allocator.weights()[0]).toBeGreaterThan(0.99);
  expect(allocator.standing()).toMatchObject({ rounds: 20, trust: 1, worstTrail: 0, bounds: { average: 1 } });
});

test("regrets are signed, and the mixture is the baseline, else the prior", () => {
  const gains = repeat(4, [1, 0.5, 0]);
  expect(play(gains, { method: "average", baseline: { e0: 1, e1: 1 } }).regret).toEqual({
    best: expect.closeTo(2, 12),
    average: expect.closeTo(0, 12),
    worst: expect.closeTo(-2, 12),
    mixture: expect.closeTo(1, 12),
  });
  const { regret } = play(gains, { method: "prod", prior: { e2: 1 } });
  expect([regret.mixture, regret.best]).toEqual([0, 4]);
});

test.each([false, true])("a range only changes the units (losses: %s)", (losses) => {
  const gains = coins(200, 3);
  const plain = play(gains, { net: true });
  const inUnits = (gain) => (losses ? 6 - 8 * gain : 8 * gain - 2);
  const scaled = play(
    gains.map((round) => round.map(inUnits)),
    { net: true, range: [-2, 6], losses },
  );
  expect(scaled.regret.best).toBe(8 * plain.regret.best);
  expect(scaled.bounds.average).toBe(8);
  expect(scaled.total).toBeCloseTo(200 * inUnits(plain.total / 200), 9);
  expect(scaled.totals[1]).toBeCloseTo(
    gains.reduce((total, round) => total + inUnits(round[1]), 0),
    9,
  );
});

test("a method's bounds lapse past its horizon or its G*, and the promise does not", () => {
  const gains = repeat(11, UP);
  expect(play(gains, { method: "ew", rounds: 11 }).bounds.best).toBeCloseTo(Math.sqrt((11 * Math.LN2) / 2), 12);
  expect(play(gains, { method: "ew", rounds: 10, net: true }).bounds).toEqual({
    best: null,
    average: 1,
    worst: 1,
    mixture: 1,
  });
  expect(play(gains, { method: "best-average", maxGain: 11 }).bounds.average).toBe(1);
  expect(play(gains, { method: "best-average", maxGain: 10 }).bounds.average).toBeNull();
});

test.each([
  [[1, 1.5], /Round 2, expert "b": 1.5 is outside the range 0 to 1/],
  [[Number.NaN, 1], /expert "a": the number is missing/],
  [[1], /array of 2 numbers, not 1/],
  [["1", 0], /not a number/],
  [undefined, /must be an array/],
])("the gains %j are refused, and change nothing", (gains, message) => {
  const allocator = createAllocator({ experts });
  allocator.observe(UP);
  const before = allocator.snapshot();
  expect(() => allocator.observe(gains)).toThrow(message);
  expect(allocator.snapshot()).toEqual(before);
});

test.each([
  [undefined, /experts must be/],
  [{ experts: ["a", "a"] }, /twice/],
  [{ experts, method: "ew" }, /use the option rounds/],
  [{ experts, method: "median" }, /does not work on gains/],
  [{ experts, delay: 1 }, /option delay is for forecasts/],
  [{ experts, losses: "yes" }, /true or false/],
  [{ experts, baseline: "c" }, /"c", which is not an expert/],
  [{ experts, range: [-1e308, 1e308] }, /option range must be/],
])("the options %j are refused", (options, message) => {
  expect(() => createAllocator(options)).toThrow(message);
  expect(() => createAllocator(options)).toThrow(SafehedgeError);
});

describe("a snapshot", () => {
  const allocator = createAllocator({
    experts: ["__proto__", "b"],
    range: [0, 10],
    losses: true,
    baseline: "__proto__",
  });
  allocator.observe([7, 2]);

  test("keeps the settings, the names and the standing", () => {
    const resumed = restoreAllocator(JSON.parse(JSON.stringify(allocator.snapshot())));
    expect([resumed.experts, resumed.weights(), resumed.standing()]).toEqual([
      allocator.experts,
      allocator.weights(),
      allocator.standing(),
    ]);
  });

  test("is refused if it was changed, or is a combiner's", () => {
    expect(() => restoreAllocator({ ...allocator.snapshot(), losses: false })).toThrow(/checksum/);
    expect(() => restoreAllocator(createCombiner({ experts }).snapshot())).toThrow(
      /does not begin as a safehedge allocator/,
    );
  });
});
