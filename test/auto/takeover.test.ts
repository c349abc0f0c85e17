import { describe, expect, test } from "vitest";
import { createCombiner, methods, restoreCombiner } from "../../src/index.ts";
import { mean, world } from "./support.ts";

const [auto, greedy] = ["auto", "greedy"].map((name) => methods.find((method) => method.name === name));
const earlier = { ...greedy, name: "auto" };

/** Our squared error in each of the 20 rounds after `auto` takes over from another version that ran for 100. */
function afterTakeover(error, loss = "square") {
  const data = world({ rounds: 120, error });
  let combiner = createCombiner({ experts: data.experts, method: earlier, net: false, loss });
  const squares = data.forecasts.map((row, t) => {
    if (t === 100) combiner = restoreCombiner(combiner.snapshot(), { method: auto });
    const { id, value } = combiner.predict(row);
    combiner.observe(id, data.actual[t]);
    return (value - data.actual[t]) ** 2;
  });
  return squares.slice(100);
}

describe.each(["square", "absolute"])("taking over under %s loss, auto", (loss) => {
  test("at once follows an expert who is far the best, and does not inherit the others' bias", () => {
    const squares = afterTakeover((_t, i, normal) => normal() + (i === 3 ? 0 : 30), loss);
    expect(Math.max(...squares)).toBeLessThan(20);
    expect(mean(squares)).toBeLessThan(4);
  });

  test("at once corrects a large bias that all share", () => {
    const squares = afterTakeover((_t, _i, normal) => normal() + 30, loss);
    expect(Math.max(...squares)).toBeLessThan(50);
    expect(mean(squares)).toBeLessThan(15);
  });

  test("finds no bias where there is none", () => {
    expect(mean(afterTakeover((_t, _i, normal) => normal(), loss))).toBeLessThan(2);
  });
});
