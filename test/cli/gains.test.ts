import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { workspace } from "../support/command.ts";

test("allocate reads losses from standard input, and says what to play next", () => {
  const { ok, read } = workspace();
  const text = ok("allocate - --losses --range -5,5 --baseline a --weights w.csv", { input: "a,b\n5,-5\n5,-5\n" });
  for (const words of [/losses from -5 to 5/, /the best expert/, /next weight/, /never behind a by more than 10 /]) {
    expect(text).toMatch(words);
  }
  expect(read("w.csv")).toMatch(/^a,b\n0\.\d+,0\.\d+\n0\.\d+,0\.\d+\n$/);
});

test("a gain out of range is refused by its row, and nothing is written", () => {
  const { refused, list } = workspace({ "in.csv": "a,b\n1,0\n0,7\n" });
  expect(refused("allocate in.csv --weights w.csv")).toMatch(/in.csv, row 3, expert "b".*--range/);
  expect(list()).toEqual(["in.csv"]);
});

test("the sequence that attack saves gives allocate the same regrets", () => {
  const { ok } = workspace();
  const target = "--method ew --alpha 0.1 --prior x=1,y=3";
  const { attacks, saved } = JSON.parse(ok(`attack ${target} --experts x,y --rounds 500 --out gains.csv --json`));
  const { regret } = JSON.parse(ok(`allocate gains.csv ${target} --no-net --json`));
  expect(regret).toEqual(attacks.find(({ adversary }) => adversary === saved).regret);
});

test("attack passes the bad sequence's flags to the compliant algorithm too", () => {
  const line =
    "attack --method compliant --adversary bad-sequence --bad-gamma 4 --bad-ties trailer --no-bad-stop --json";
  // Each of the 5,000 pairs of rounds costs f(1) = 1/(gamma sqrt(T)).
  expect(JSON.parse(workspace().ok(line)).forced.average).toBeCloseTo(5000 / 400, 8);
});

test("paper confirms every claim that can be measured, and draws plots that stand alone", () => {
  const { ok, path, read, refused } = workspace();
  expect(refused("paper --rounds 100")).toMatch(/--rounds must be a whole number from 10,000/);
  const text = ok("paper --rounds 10000 --plots out/plots");
  expect(text).toContain("10 of 10 claims confirmed");
  expect(text).not.toMatch(/NaN|Infinity|undefined/);
  // Computed independently: BestAverage on one winner, Theorem 1's product, Theorem 2, and the minimax regret.
  for (const row of [/BestAverage .* 2,740 /, /EW .* 0\.08696 /, /0\.25 +693\.4 /, /both alike +12\.61 /]) {
    expect(text).toMatch(row);
  }

  const plots = readdirSync(path("out/plots"));
  expect(plots).toEqual(["regret-to-average.svg", "regret-to-best.svg", "trade-off.svg"]);
  for (const svg of plots.map((name) => read(`out/plots/${name}`))) {
    expect(svg).toMatch(/^<svg [^>]*xmlns="http:\/\/www.w3.org\/2000\/svg".*Phased Aggression/s);
    expect(svg).not.toContain("NaN");
  }
});
