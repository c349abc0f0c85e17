import { describe, expect, test } from "vitest";
import { backtest } from "../../src/index.ts";
import { draws } from "../support/simulate.ts";
import { relativeLoss, unexplained } from "./support.ts";

const chance = (odds) => 1 / (1 + Math.exp(-odds));

/** Events whose log-odds are a sum of four clues, and four experts who each say something about them. */
function events(say, base = 0) {
  const { normal, uniform } = draws(3);
  const clues = Array.from({ length: 2000 }, () => [normal(), normal(), normal(), normal()]);
  const odds = clues.map((row) => row.reduce((sum, clue) => sum + clue, base));
  return {
    experts: ["a", "b", "c", "d"],
    forecasts: clues.map((row, t) => row.map((clue, i) => say({ clue, odds: odds[t], i, normal }))),
    actual: odds.map((value) => Number(uniform() < chance(value))),
  };
}

describe.each(["log", "brier"])("auto under %s loss", (loss) => {
  test.each([
    ["sharpens experts who each know one clue", ({ clue }) => chance(clue), 0, 0.87],
    ["corrects experts who all overrate a rare event", ({ odds }) => chance(odds + 2), -5, 0.7],
    ["finds the one good expert", ({ odds, i, normal }) => chance(i === 0 ? odds : normal()), 0, 0.8],
    ["costs little where the average is right", ({ odds, normal }) => chance(odds + 0.2 * normal()), 0, 1.01],
  ])("%s", (_name, say, base, most) => {
    const data = events(say, base);
    expect(relativeLoss(data, { loss })).toBeLessThan(most);
    expect(backtest(data, { loss, net: false }).combined.every((value) => value >= 0 && value <= 1)).toBe(true);
    expect(unexplained(data, { loss })).toBeLessThan(1e-12);
  });
});
