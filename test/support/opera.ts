import { readFileSync } from "node:fs";

/** The fixtures hold a synthetic input, and what R's opera 1.2.2 made of it. */
function read(name: string) {
  return readFileSync(new URL(`../fixtures/opera/${name}`, import.meta.url), "utf8");
}

const rows = read("input.csv")
  .trim()
  .split("\n")
  .slice(1)
  .map((line) => line.split(",").map(Number));

export const operaData = {
  experts: ["a", "b", "c"],
  actual: rows.map((row) => row[0]),
  forecasts: rows.map((row) => row.slice(1, 4)),
};
export const operaActivity = rows.map((row) => row.slice(4));
export const operaRuns = JSON.parse(read("rules.json")).cases;
export const operaOracles = JSON.parse(read("oracles.json")).cases;
