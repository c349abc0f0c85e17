import { describe, expect, test } from "vitest";
import { attack, createAllocator, restoreAllocator } from "../../src/index.ts";
import { coins, named, table } from "../support/gains.ts";
import { draws } from "../support/simulate.ts";
import { subjects } from "./subjects.ts";

const dot = (weights, gains) => weights.reduce((total, weight, i) => total + weight * gains[i], 0);

function fractions(rounds, experts) {
  const { uniform } = draws(3);
  return table(rounds, experts, (t, i) => uniform() * (i === Math.floor(t / 100) % experts ? 1 : 0.5));
}

/** What every adversary plays against these settings, and two random sequences. */
function sequencesAgainst(options, experts, rounds) {
  const attacks = attack({ ...options, experts: named(experts), rounds, badSequence: { stop: false } });
  const rows = (flat) => table(rounds, experts, (t, i) => flat[(t - 1) * experts + i]);
  return [...attacks.map(({ sequence }) => rows(sequence())), fractions(rounds, experts), coins(rounds, experts)];
}

/** The first regret to pass its claimed bound after any round, by books kept here. */
function firstBreach(options, gains, mixture) {
  const allocator = createAllocator({ ...options, experts: named(mixture.length), rounds: gains.length });
  const leads = mixture.map(() => 0);
  for (const [t, round] of gains.entries()) {
    const own = dot(allocator.weights(), round);
    allocator.observe(round);
    for (const i of leads.keys()) leads[i] += round[i] - own;
    const average = leads.reduce((total, lead) => total + lead) / leads.length;
    const regret = { best: Math.max(...leads), average, worst: Math.min(...leads), mixture: dot(mixture, leads) };
    const standing = allocator.standing();
    for (const [name, value] of Object.entries(regret)) {
      const misreported = !(Math.abs(value - standing.regret[name]) < 1e-9);
      if (misreported || value > (standing.bounds[name] ?? Infinity) + 1e-9) return { t, name, value, standing };
    }
  }
}

describe.each(subjects("gains"))("$title", ({ options, method, experts }) => {
  const gains = fractions(300, experts);
  const create = (more = {}) => createAllocator({ ...options, experts: named(experts), rounds: 300, ...more });

  function weightsOn(rounds, allocator, between = (same, _round) => same) {
    return rounds.map((round, t) => {
      allocator.observe(round);
      allocator = between(allocator, t);
      return allocator.weights();
    });
  }

  test("weights are a distribution, also for a lone expert or a single round", () => {
    const played = [
      ...weightsOn(gains, create({ net: false })),
      ...weightsOn([[1], [0]], create({ net: false, experts: ["only"] })),
      ...weightsOn(gains.slice(0, 3), create({ net: false, rounds: 1 })),
    ];
    expect(played.flat().every((weight) => weight >= 0)).toBe(true);
    expect(played.filter((weights) => !(Math.abs(dot(weights, [1, 1, 1, 1]) - 1) < 1e-12))).toEqual([]);
  });

  test("gains are left untouched, and the order of the experts changes no bit", () => {
    const reversed = gains.map((round) => Float64Array.from(round).reverse());
    const played = weightsOn(reversed, create({ experts: named(experts).reverse() }));
    expect(played.map((weights) => weights.reverse())).toEqual(weightsOn(gains, create()));
    expect(reversed.map((round) => [...round].reverse())).toEqual(gains);
  });

  test.each([true, false])("it resumes exactly from a snapshot (net: %s)", (net) => {
    const resume = (same, t) => (t % 23 ? same : restoreAllocator(JSON.parse(JSON.stringify(same.snapshot()))));
    const rounds = [...table(150, experts, (_, i) => Number(i === 0)), ...gains];
    expect(weightsOn(rounds, create({ net }), resume)).toEqual(weightsOn(rounds, create({ net })));
  });

  const even = Array(experts).fill(1 / experts);
  const skewed = even.map((_, i) => (i === 0 ? 0.02 : 0.98 / (experts - 1)));
  const byName = Object.fromEntries(named(experts).map((name, i) => [name, skewed[i]]));
  const cases = [
    { what: "bare, a short run", rounds: 9, mixture: even, more: { net: false } },
    { what: "bare", rounds: 300, mixture: even, more: { net: false } },
    { what: "bare, with a prior", rounds: 100, mixture: skewed, more: { net: false, prior: byName } },
    { what: "inside the net", rounds: 100, mixture: skewed, more: { net: true, baseline: byName, budget: 0.5 } },
  ].filter(({ more }) => more.net || (method.bounds && (!more.prior || method.parameters?.prior)));

  test.each(cases)("every claimed bound holds after every round: $what", ({ rounds, mixture, more }) => {
    const settings = { ...options, ...more };
    for (const sequence of sequencesAgainst(settings, experts, rounds)) {
      expect(firstBreach(settings, sequence, mixture)).toBeUndefined();
    }
  });

  test("inside the net it claims the promise", () => {
    expect(create({ budget: 0.5 }).standing().bounds.average).toBeLessThanOrEqual(0.5);
  });
});
