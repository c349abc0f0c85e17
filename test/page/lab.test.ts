import { expect, it } from "vitest";
import { adversaries, attack, frontierGivenAverage } from "../../src/index.ts";
import { DRAWINGS, leadAt } from "../../src/page/lab/drawing.ts";
import { playDuel } from "../../src/page/lab/duel.ts";
import { measureTradeOff } from "../../src/page/lab/trade-off.ts";

const quiet = () => {};
const rounds = 1000;

it("makes exponential weights lose what the paper says when the experts win in turn", () => {
  const [exponential] = playDuel({ sequence: DRAWINGS.get("They win in turn"), rounds }, quiet);
  const rate = Math.sqrt((8 * Math.log(2)) / rounds);
  expect(exponential.toAverage.at(-1)).toBeCloseTo((rounds / 4) * Math.tanh(rate / 2), 9);
});

it.each([...DRAWINGS])("follows the drawing %s", (_, sequence) => {
  const [{ round, difference }] = playDuel({ sequence, rounds }, quiet);
  const gaps = round.map((played, i) => Math.abs(difference[i] - leadAt(sequence, played, rounds)));
  expect(Math.max(...gaps)).toBeLessThanOrEqual(2);
});

it.each(adversaries.map(({ name }) => name))("shows Phased Aggression and the net holding against %s", (sequence) => {
  const [, ...safe] = playDuel({ sequence, rounds }, quiet);
  for (const { toAverage } of safe) expect(Math.max(...toAverage)).toBeLessThanOrEqual(1);
});

it("keeps the peak of a long run that it thins", () => {
  const [{ toAverage }] = playDuel({ sequence: "lure", rounds: 10_000 }, quiet);
  expect(toAverage.length).toBeLessThan(2500);
  expect(Math.max(...toAverage)).toBe(attack({ method: "ew", adversaries: ["lure"] })[0].peak.average);
});

it("measures exponential weights trading one regret for the other, and the net beyond their reach", () => {
  const { exponential, safe } = measureTradeOff(rounds, quiet);
  for (let i = 1; i < exponential.length; i++) {
    expect(exponential[i].average).toBeLessThan(exponential[i - 1].average);
    expect(exponential[i].best).toBeGreaterThan(exponential[i - 1].best);
  }
  const net = safe[1];
  expect(net.best).toBeGreaterThanOrEqual(frontierGivenAverage(rounds, 1).best);
  expect(exponential.filter(({ average, best }) => average <= 1 && best <= net.best)).toEqual([]);
});
