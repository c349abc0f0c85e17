import { expect, test } from "vitest";
import { adversaries, attack, compliantMethod, createAllocator } from "../../src/index.ts";

test("a named method runs bare, and the default inside the net", () => {
  const trail = (options) => attack({ ...options, adversaries: ["alternate"] })[0].peak.average;
  expect(trail({ method: "ew" })).toBeCloseTo(2500 * Math.tanh(Math.sqrt(Math.LN2 / 5000)), 8);
  expect(trail({ method: "ew", net: true })).toBeLessThanOrEqual(1);
  expect(trail({})).toBeLessThanOrEqual(1);
});

test("every adversary's sequence gives an allocator the regrets that were reported", () => {
  const options = { experts: ["z", "y", "x"], baseline: { x: 3, z: 1 }, rounds: 401 };
  const results = attack(options);
  expect(results.map(({ adversary }) => adversary)).toEqual(adversaries.map(({ name }) => name));
  for (const { sequence, regret } of results) {
    const allocator = createAllocator(options);
    const gains = sequence();
    for (let at = 0; at < gains.length; at += 3) allocator.observe(gains.subarray(at, at + 3));
    expect(allocator.standing().regret).toEqual(regret);
  }
});

test("Theorem 1's sequences help the expert who starts behind", () => {
  const [{ sequence }] = attack({ method: "ew", prior: { e1: 0.9, e2: 0.1 }, rounds: 2, adversaries: ["lead"] });
  expect([...sequence()]).toEqual([0, 1, 0, 1]);
});

test.each([undefined, { e1: 0.3, e2: 0.7 }])("the compliant algorithm always ties with f, for D = %j", (prior) => {
  const firstGains = (ties) => {
    const options = { method: compliantMethod(), prior, badSequence: { ties }, adversaries: ["bad-sequence"] };
    return [...attack(options)[0].sequence().subarray(0, 200)].filter((_, at) => at % 2 === 0).join("");
  };
  expect(firstGains("leader")).toBe("1".repeat(100));
  expect(firstGains("trailer")).toBe("10".repeat(50));
});

test("an adversary of your own is played, and its gains are checked", () => {
  const giving = (gain) => ({
    name: "mine",
    summary: "",
    aim: "best",
    tactics: () => [{ label: "", start: () => (_view, gains) => gains.set([gain, 0]) }],
  });
  expect(attack({ method: "average", rounds: 8, adversaries: [giving(0.5)] })[0].regret.best).toBe(2);
  expect(() => attack({ adversaries: [giving(2)] })).toThrow(/Round 1, expert "e1": 2 is outside/);
});

test.each([
  [{ adversaries: ["nobody"] }, /no adversary "nobody". Use one of: alternate/],
  [{ adversaries: [] }, /at least one/],
  [{ experts: 1 }, /from 2 to/],
  [{ rounds: 0 }, /option rounds must be/],
  [{ rounds: 1e9 }, /at most 20,000,000 gains/],
  [{ range: [0, 2] }, /from 0 to 1/],
  [{ badSequence: { alpha: 5 } }, /alpha must be/],
])("%j is refused", (options, message) => {
  expect(() => attack(options)).toThrow(message);
});
