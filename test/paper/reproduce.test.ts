import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { reproducePaper } from "../../src/analysis/paper/reproduce.ts";
import { PAPER_PLOTS } from "../../src/report/paper-plots.ts";

const reproduction = await reproducePaper(10_000);

const row = (title, name) =>
  reproduction.findings.find((finding) => finding.title.startsWith(title)).rows.find(([first]) => first === name);

test("every claim that can be measured is confirmed, in a table without holes", () => {
  expect(reproduction.findings.map(({ holds }) => holds)).toEqual([...Array(10).fill(true), null]);
  for (const { head, rows } of reproduction.findings)
    expect(rows.map(({ length }) => length)).toEqual(rows.map(() => head.length));
  const numbers = reproduction.findings.flatMap(({ rows }) => rows.flat()).filter((cell) => typeof cell === "number");
  expect(numbers.every(Number.isFinite)).toBe(true);
});

test("its figures agree with independently computed ones", () => {
  expect(row("Figure 1: the algorithms", "BestAverage")[2]).toBeCloseTo(2739.55, 2);
  expect(row("Theorem 1", "EW")[5]).toBeCloseTo(0.086955433, 6);
  expect(row("Theorem 2", "0.25")[1]).toBeCloseTo(693.35178, 4);
  expect(row("Two mixtures", "exact limit, treating both alike")[1]).toBeCloseTo(12.612509, 5);
});

test.each(Object.keys(PAPER_PLOTS))("%s stands alone, and names every algorithm", (name) => {
  const svg = PAPER_PLOTS[name](parseHTML("<html></html>").document, reproduction.tradeOff);
  expect(svg).toMatch(/^<svg [^>]*xmlns="http:\/\/www.w3.org\/2000\/svg"/);
  expect(svg).not.toContain("NaN");
  for (const algorithm of reproduction.tradeOff.algorithms) expect(svg).toContain(algorithm.name);
});

test("a horizon too short to show growth is refused", async () => {
  await expect(reproducePaper(100)).rejects.toThrow(/--rounds must be a whole number from 10,000/);
});
