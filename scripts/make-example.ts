// Makes examples/seattle.csv: five simple day-ahead forecasts of Seattle's highest temperature, in °C.
// The observations are NOAA's (public domain), as shipped in the vega-datasets package.
import { readFileSync, writeFileSync } from "node:fs";
import Papa from "papaparse";

const YEAR = 365;
const source = readFileSync("node_modules/vega-datasets/data/seattle-weather.csv", "utf8");
const days = Papa.parse<{ date: string; temp_max: string }>(source, { header: true, skipEmptyLines: true }).data;
const highs = days.map((day) => Number(day.temp_max));

function mean(from: number, to: number): number {
  const values = highs.slice(Math.max(from, 0), to);
  return values.reduce((sum, value) => sum + value) / values.length;
}

/** The mean of the three weeks around this day a year ago. */
function season(day: number): number {
  return mean(day - YEAR - 10, day - YEAR + 11);
}

/** Each uses only the days before the one that it forecasts. */
const forecasters: Record<string, (day: number) => number> = {
  yesterday: (day) => highs[day - 1],
  last_week: (day) => mean(day - 7, day),
  last_month: (day) => mean(day - 30, day),
  last_year: season,
  trend: (day) => highs[day - 1] + (highs[day - 1] - highs[day - 4]) / 3,
};

// The first year is only history. The last row is the day after the data ends, so its outcome is empty.
const lines = [["date", "actual", ...Object.keys(forecasters)].join()];
for (let day = YEAR + 1; day <= days.length; day++) {
  const date = new Date(Date.parse(days[0].date) + day * 86_400_000).toISOString().slice(0, 10);
  const forecasts = Object.values(forecasters).map((forecast) => Number(forecast(day).toFixed(2)));
  lines.push([date, highs[day] ?? "", ...forecasts].join());
}
writeFileSync("examples/seattle.csv", `${lines.join("\n")}\n`);
