import { describe, expect, test } from "vitest";
import { createCombiner, restoreCombiner, SafehedgeError } from "../../src/index.ts";

const experts = ["a", "b"];

/** A combiner that has learned to prefer a. */
function trained(options = {}) {
  const combiner = createCombiner({ experts, method: "mlpol", ...options });
  for (let round = 0; round < 20; round++) combiner.observe(combiner.predict([10, 14]).id, 10);
  return combiner;
}

function refusalOf(call) {
  try {
    call();
  } catch (error) {
    expect(error).toBeInstanceOf(SafehedgeError);
    return `${error.code}: ${error.message}`;
  }
}

test("weights come in the form that the forecasts had, with absent apart from zero", () => {
  const combiner = trained();
  expect(combiner.predict({ b: 14, a: 10 })).toMatchObject({ value: 10, baseline: 12, weights: { a: 1, b: 0 } });
  expect(combiner.predict({ b: 14 }).weights).toEqual({ b: 1 });
  expect(combiner.predict([null, 14]).weights).toEqual([null, 1]);
});

test("a new name joins, whatever it is called, and the baseline averages those present", () => {
  const combiner = trained();
  const forecast = combiner.predict(JSON.parse('{"a": 10, "__proto__": 20}'));
  expect(forecast.baseline).toBe(15);
  expect(Object.keys(forecast.weights)).toEqual(["a", "__proto__"]);
  expect(restoreCombiner(JSON.parse(JSON.stringify(combiner.snapshot()))).experts).toEqual(["a", "b", "__proto__"]);
});

test("a peek gives what predict would, and changes nothing", () => {
  const combiner = trained();
  combiner.predict([10, 14]);
  const before = combiner.snapshot();
  const peeked = combiner.peek({ a: 11, b: 15, c: 3 });
  expect(combiner.snapshot()).toEqual(before);
  expect(combiner.predict({ a: 11, b: 15, c: 3 })).toMatchObject(peeked);
});

test("outcomes count once, in any order", () => {
  const combiner = createCombiner({ experts, method: "average" });
  const ids = [1, 2, 3].map((value) => combiner.predict([value, value]).id);
  combiner.observe(ids[2], 5);
  combiner.observe(ids[0], 2);
  expect(refusalOf(() => combiner.observe(ids[0], 9))).toMatch(/^not-pending: .*counts only once/);
  expect(combiner.pending()).toEqual([ids[1]]);
  expect(combiner.standing()).toMatchObject({ scored: 2, pending: 1, loss: 5, badRound: 4, cushion: 4 });
});

describe("an outcome that never comes", () => {
  test("frees the cushion when it is given up, and then stays out of the promise", () => {
    const combiner = trained({ loss: "absolute" });
    const held = Array.from({ length: 60 }, () => combiner.predict([10, 14]));
    expect(held.at(-1).trust).toBeLessThan(0.01);
    for (const { id } of held) combiner.giveUp(id);
    expect(combiner.predict([10, 14]).trust).toBe(1);
    expect(refusalOf(() => combiner.observe(held[0].id, 14))).toMatch(/^not-pending/);
  });

  test("is given up by itself once it has been overtaken for longer than the patience", () => {
    const combiner = trained();
    const { id } = combiner.predict([10, 14]);
    for (let round = 0; round < 100; round++) combiner.observe(combiner.predict([10, 14]).id, 10);
    expect(combiner.pending()).toEqual([id]);
    combiner.predict([10, 14]);
    expect(combiner.standing().givenUp).toBe(1);
  });

  test("is not given up merely because many forecasts were issued at once", () => {
    const combiner = trained();
    const ids = Array.from({ length: 500 }, () => combiner.predict([10, 14]).id);
    for (const id of ids.reverse()) combiner.observe(id, 10);
    expect(combiner.standing()).toMatchObject({ scored: 520, givenUp: 0 });
  });
});

test.each([
  [(combiner) => combiner.predict([1]), /^input: .*2 numbers, not 1/],
  [(combiner) => combiner.predict({ a: "1" }), /^input: .*not a number/],
  [(combiner) => combiner.predict({ a: 1, c: Infinity }), /^input: .*"c": Infinity/],
  [(combiner) => combiner.predict({ c: null }), /^input: No expert gave/],
  [(combiner) => combiner.predict(7), /^input: /],
  [(combiner) => combiner.observe(99, 1), /^not-pending: .*never issued/],
  [(combiner) => combiner.observe(20, Number.NaN), /^input: .*missing/],
  [(combiner) => combiner.observe(20, 0), /^input: .*cannot divide/],
])("a refused call leaves it unchanged: %s", (call, message) => {
  const combiner = trained({ loss: "percentage" });
  combiner.predict([10, 14]);
  const before = combiner.snapshot();
  expect(refusalOf(() => call(combiner))).toMatch(message);
  expect(combiner.snapshot()).toEqual(before);
});

test("an expert too many for the method is refused before it joins", () => {
  const combiner = trained({ method: "frontier", rounds: 50 });
  const before = combiner.snapshot();
  expect(refusalOf(() => combiner.predict({ a: 1, c: 2 }))).toMatch(/^limit: /);
  expect(combiner.snapshot()).toEqual(before);
});

test("a snapshot shares nothing with the combiner, and a damaged or newer one is refused", () => {
  const combiner = trained({ baseline: { a: 1, b: 3 } });
  const snapshot = combiner.snapshot();
  snapshot.settings.baseline.a = 5;
  expect(combiner.predict([10, 14]).baseline).toBe(13);
  expect(refusalOf(() => restoreCombiner(snapshot))).toMatch(/^state: .*checksum/);
  expect(refusalOf(() => restoreCombiner({ ...snapshot, format: 99 }))).toMatch(/^state: .*newer/);
  expect(refusalOf(() => restoreCombiner(null))).toMatch(/^state: /);
});
