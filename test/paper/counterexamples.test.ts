import { describe, expect, test } from "vitest";
import { move } from "../../src/analysis/adversary.ts";
import { arenaFor, duel } from "../../src/analysis/attack.ts";
import { swing } from "../../src/analysis/theorem-1.ts";
import { attack } from "../../src/index.ts";
import { findMethod } from "../../src/methods/table.ts";
import { DOWN, play, repeat, table, UP } from "../support/gains.ts";

// Each case runs the algorithm as printed, where it breaks its theorem, beside ours.

/** A method whose rule is altered before each choice of weights. */
function altered(name, alter) {
  const method = findMethod(name);
  const rule = (context) => {
    const built = method.rule(context);
    const weigh = built.weigh.bind(built);
    built.weigh = (awake, weights) => {
      alter(built);
      return weigh(awake, weights);
    };
    return built;
  };
  return { ...method, rule };
}

/** The regret to D after stretches, each of which repeats some rounds. */
function regretToD(options, ...stretches) {
  const game = arenaFor({ experts: stretches[0][1].length, ...options }).fresh();
  for (const [times, ...rounds] of stretches) {
    const typed = rounds.map((round) => Float64Array.from(round));
    for (let time = 0; time < times; time++) for (const round of typed) game.play(round);
  }
  return game.regret.mixture;
}

/** A difference algorithm that gives the first expert the weight f(d). */
function differenceAlgorithm(f) {
  const rule = () => {
    const state = { difference: 0 };
    return {
      state,
      resize: () => undefined,
      weigh(_awake, weights) {
        weights.set([f(state.difference), 1 - f(state.difference)]);
        return 1;
      },
      update({ gains }) {
        state.difference += gains[0] - gains[1];
      },
    };
  };
  return { name: "difference", summary: "a difference algorithm", rule };
}

describe("BestAverage with a prior", () => {
  const prior = { e1: 1e-6, e2: (1 - 1e-6) / 2, e3: (1 - 1e-6) / 2 };
  const thresholds = {
    "kept at 8 sqrt(N G*)": (maxGain) => 8 * Math.sqrt(3 * maxGain),
    "scaled by ln(1 / min D)": (maxGain) => 8 * Math.sqrt(maxGain) * Math.log(1e6),
  };

  test.each([
    ["kept at 8 sqrt(N G*)", 2 ** 14, 5322, 3.9829399357],
    ["kept at 8 sqrt(N G*)", 2 ** 20, 85_134, 30.944635716],
    ["scaled by ln(1 / min D)", 2 ** 14, 2 ** 14, 0.9660891022],
    ["scaled by ln(1 / min D)", 2 ** 20, 679_062, 13.525359435],
    ["ours", 2 ** 14, 2 ** 14, 0.50000319359],
    ["ours", 2 ** 20, 2 ** 20, 0.50000318803],
  ])("claims 2; with the threshold %s and G* = %i, a lead of %i forces %d", (threshold, maxGain, lead, regret) => {
    const method = altered("best-average", (rule) => {
      rule.threshold = thresholds[threshold]?.(maxGain) ?? rule.threshold;
    });
    const turns = [maxGain, [0, 1, 0], [0, 0, 1]];
    expect(regretToD({ method, prior, maxGain }, [lead, [1, 0, 0]], turns)).toBeCloseTo(regret, 3.7);
  });
});

test("BestAverage's fractional last phase comes near its constant of 2, and ours stays under 1", () => {
  const rotate = table(50_000, 50, (t, i) => Number((t - 1) % 50 === i));
  const printedRate = 2 ** (Math.log2(1000) / 2 - 3) / 1000;
  expect(play(rotate, { method: "ew", eta: printedRate }).regret.average).toBeCloseTo(1.9356699662, 5);
  expect(play(rotate, { method: "best-average", maxGain: 1000 }).regret.average).toBeCloseTo(0.9796863869, 5);
});

test.each([
  { log: "log2", rounds: 10, prior: { e2: 1 }, ups: 0, pairs: 3, downs: 4, printed: 1.6367922389, ours: 0.87921648917 },
  {
    log: "log2",
    rounds: 47_000,
    prior: { e2: 1 },
    ups: 1536,
    pairs: 22_476,
    downs: 512,
    printed: 27.250525008,
    ours: -34.938812733,
  },
  { log: "log", rounds: 1e6, ups: 14_130, pairs: 492_935, downs: 0, printed: 195.53298941, ours: -63.112354176 },
])("Phased Aggression claims 1, and with floor($log R) phases reaches $printed", ({ log, rounds, prior, ...known }) => {
  const printed = altered("phased-aggression", ({ state, regret }) => {
    if (state.stake >= 2 ** Math.floor(Math[log](regret))) state.stake = regret;
  });
  const regretOf = (method) =>
    regretToD({ method, rounds, prior }, [known.ups, UP], [known.pairs, UP, DOWN], [known.downs, DOWN]);
  expect(regretOf(printed)).toBeCloseTo(known.printed, 3.7);
  expect(regretOf("phased-aggression")).toBeCloseTo(known.ours, 3.7);
});

test("BestWorst overshoots the printed N R, and keeps the bound that we claim", () => {
  const { regret, bounds } = play(repeat(8, UP), { method: "best-worst", inner: "ew", eta: 0.5, innerRegret: 1.65 });
  expect(regret.best).toBeCloseTo(3.328907614, 8);
  expect(bounds.best).toBeCloseTo(2 * 1.65 + 0.5, 12);
});

test("at a large rate, EW's regret to the average passes the rate times its own gain", () => {
  const gains = table(2, 10, (t, i) => Number((t === 1) === (i === 0)));
  const { regret, total } = play(gains, { method: "ew", eta: 5 });
  expect(regret.average).toBeCloseTo(0.84282561857, 9);
  expect(5 * total).toBeCloseTo(0.78587190713, 9);
});

test("Theorem 1's second sequence climbs one step too far as printed", () => {
  const options = { method: differenceAlgorithm((d) => 0.5 + Math.sign(d) / 4), rounds: 100 };
  expect(duel(arenaFor(options), swing(100, 2)).regret.average).toBe(0.25);
  expect(attack({ ...options, adversaries: ["swing"] })[0].regret.average).toBe(12.5);
});

test("GenerateBadSeq reads the wrong entry as printed, and forces nothing", () => {
  const options = { method: differenceAlgorithm(() => 0.6), rounds: 10_000 };
  const printed = () => {
    const last = [];
    let d = 0;
    return ({ weights }, gains) => {
      const firstLeads = d === 0 ? weights[0] <= 0.5 : d > 0;
      last[Math.abs(d)] = weights[firstLeads ? 0 : 1];
      const allowed = 2 ** (Math.ceil(0.08 * Math.abs(d)) - 1) / (8192 * 100);
      const up = (d === 0 || last[Math.abs(d)] - last[Math.abs(d - 1)] <= allowed) === firstLeads;
      move(gains, up);
      d += up ? 1 : -1;
    };
  };
  expect(duel(arenaFor(options), { label: "as printed", start: printed }).regret.average).toBeCloseTo(0, 6);
  const [ours] = attack({ ...options, adversaries: ["bad-sequence"], badSequence: { gamma: 8192, stop: false } });
  expect(ours.regret.average).toBeCloseTo(1000, 6);
});

test("a heavy prior on the average looks like a cure on alternation, and is none", () => {
  const options = { method: "extra-expert", heavy: true, rounds: 10_000 };
  expect(attack({ ...options, adversaries: ["alternate"] })[0].regret.average).toBeCloseTo(0.001250005, 7);
  const height = Math.round(200 * Math.log(20_000));
  expect(duel(arenaFor(options), swing(10_000, height)).regret.average).toBeCloseTo(2.1370752201, 6);
});
