import { openDataset } from "../../src/layouts/open-dataset.ts";
import { draws } from "../support/simulate.ts";
import { csv, sourcesOf } from "../support/tables.ts";

/** A file of so many rows. */
export const table = (header: string, length: number, row) =>
  csv([header.split(","), ...Array.from({ length }, (_, i) => row(i))]);

export const rounded = (value: number, decimals = 1) => Number(value.toFixed(decimals));

/** Outcomes about a level, each with two honest forecasts. */
export function sales(length: number, { level = 100, spread = 10, seed = 1, decimals = 1 } = {}) {
  const { normal } = draws(seed);
  return Array.from({ length }, () => {
    const mean = level + spread * normal();
    return [0.4, 0.2, 0.6].map((noise) => rounded(mean + noise * spread * normal(), decimals));
  });
}

/** How files are read, and what the engine is told about each row. */
export async function timingOf(files, options = {}) {
  const dataset = await openDataset(await sourcesOf(files), options);
  const runs = [];
  for await (const rows of dataset.rows()) runs.push(rows);
  const column = (name: string) => runs.flatMap((rows) => [...(rows[name] ?? [])]);
  const names = ["series", "group", "time", "zoneOffset", "cutoff", "origin", "horizon"];
  return { ...Object.fromEntries(names.map((name) => [name, column(name)])), runs, reading: dataset.describe() };
}
