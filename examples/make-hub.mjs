// Writes a simulated hubverse hub: `node make-hub.mjs FOLDER`, or with `season` after it, one of a real season's size.
import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";

const SEASON = {
  teams: 50,
  places: 53,
  rounds: 30,
  levels: [0.01, 0.025, ...Array.from({ length: 19 }, (_, k) => (k + 1) / 20), 0.975, 0.99],
  quantilesOnly: true,
};
const HORIZONS = [0, 1, 2, 3];
const TRENDS = ["decrease", "stable", "increase"];

const upTo = (length) => Array.from({ length }, (_, i) => i);
const day = (week, days = 0) => new Date(Date.UTC(2024, 10, 2 + 7 * week + days)).toISOString().slice(0, 10);
const placeId = (place) => String(place + 1).padStart(2, "0");
const table = (header, rows) => `${[header, ...rows.map((row) => row.join())].join("\n")}\n`;

/** Noise from -1 to 1 that depends on its arguments alone. */
function noise(...keys) {
  const mixed = keys.reduce((hash, key) => Math.imul(hash ^ (hash >>> 15) ^ key, 0x2c1b3c6d) + 0x9e3779b9, 7);
  return Math.imul(mixed ^ (mixed >>> 13), 0x297a2d39) / 2 ** 31;
}

const expected = (place, week) => (200 + 90 * (place % 7)) * Math.exp(Math.sin((week + place) / 4));
const admissions = (place, week) => Math.round(expected(place, week) * Math.exp(0.25 * noise(place, week)));
const growth = (count, place, week, horizon) => Math.log(count / admissions(place, week - horizon - 1));

function tasks({ places, rounds, levels }) {
  const optional = (ids) => ({ required: null, optional: ids });
  const group = (target, output_type) => ({
    task_ids: {
      reference_date: optional(upTo(rounds).map((week) => day(week))),
      target: optional([target]),
      horizon: optional(HORIZONS),
      location: optional(upTo(places).map(placeId)),
      target_end_date: optional(upTo(rounds + 3).map((week) => day(week))),
    },
    output_type,
    target_metadata: [{ target_id: target, target_keys: { target }, is_step_ahead: true, time_unit: "week" }],
  });
  const output = (required, value, is_required = false) => ({ output_type_id: { required }, is_required, value });
  const model_tasks = [
    group("wk inc hosp", {
      quantile: output(levels, { type: "double", minimum: 0 }, true),
      median: output(null, { type: "integer", minimum: 0 }),
      mean: output(null, { type: "double", minimum: 0 }),
    }),
    group("wk trend", { pmf: output(TRENDS, { type: "double", minimum: 0, maximum: 1 }) }),
  ];
  const round = { round_id_from_variable: true, round_id: "reference_date", model_tasks };
  return { rounds: [round], derived_task_ids: ["target_end_date"] };
}

/** Teams differ in skill, all are a little too sure, and every fifth forecasts three times too much. */
function forecasts(team, week, { places, levels, quantilesOnly }) {
  const rows = upTo(places).flatMap((place) =>
    HORIZONS.flatMap((horizon) => {
      const error = (0.05 + 0.1 * (team % 5)) * Math.sqrt(horizon + 1) * noise(team, place, week, horizon);
      const middle = (team % 5 === 4 ? 3 : 1) * expected(place, week + horizon) * Math.exp(error);
      const row = (target, ...rest) => [day(week), target, horizon, placeId(place), day(week + horizon), ...rest];
      const quantile = (level) => (middle * (level / (1 - level)) ** 0.07).toFixed(2);
      const quantiles = levels.map((level) => row("wk inc hosp", "quantile", level, quantile(level)));
      if (quantilesOnly) return quantiles;
      const below = (edge) => 1 / (1 + Math.exp(8 * (growth(middle, place, week + horizon, horizon) - edge)));
      const chances = [below(-0.2), below(0.2) - below(-0.2), 1 - below(0.2)];
      return [
        ...quantiles,
        row("wk inc hosp", "median", "NA", Math.round(middle)),
        row("wk inc hosp", "mean", "NA", (1.01 * middle).toFixed(2)),
        ...TRENDS.map((trend, k) => row("wk trend", "pmf", trend, chances[k].toFixed(6))),
      ];
    }),
  );
  return table("reference_date,target,horizon,location,target_end_date,output_type,output_type_id,value", rows);
}

/** Each Wednesday's version has the weeks up to the Saturday before, the latest of them still 5% short. */
function timeSeries({ places, rounds }) {
  const rows = upTo(rounds - 1).flatMap((latest) =>
    upTo(places).flatMap((place) =>
      upTo(latest + 1).map((week) => {
        const count = Math.round((week === latest ? 0.95 : 1) * admissions(place, week));
        return [day(latest, 4), "wk inc hosp", day(week), placeId(place), count];
      }),
    ),
  );
  return table("as_of,target,target_end_date,location,observation", rows);
}

function oracleOutput({ places, rounds }) {
  const rows = upTo(rounds - 1).flatMap((week) =>
    upTo(places).flatMap((place) =>
      HORIZONS.flatMap((horizon) => {
        const change = growth(admissions(place, week), place, week, horizon);
        const happened = change < -0.2 ? 0 : change < 0.2 ? 1 : 2;
        return TRENDS.map((trend, k) => [
          "wk trend",
          horizon,
          placeId(place),
          day(week),
          "pmf",
          trend,
          +(k === happened),
        ]);
      }),
    ),
  );
  return table("target,horizon,location,target_end_date,output_type,output_type_id,oracle_value", rows);
}

/** The hub's files, as pairs of a path and its text. */
export function* simulatedHub(options = {}) {
  const size = { teams: 5, places: 3, rounds: 12, levels: [0.025, 0.1, 0.25, 0.5, 0.75, 0.9, 0.975], ...options };
  yield ["hub-config/admin.json", JSON.stringify({ name: "A simulated hub", file_format: ["csv", "parquet"] })];
  yield ["hub-config/tasks.json", JSON.stringify(tasks(size), null, 2)];
  yield ["target-data/time-series.csv", timeSeries(size)];
  if (!size.quantilesOnly) yield ["target-data/oracle-output.csv", oracleOutput(size)];
  for (const team of upTo(size.teams)) {
    const model = `team${team + 1}-model`;
    yield [`model-metadata/${model}.yml`, `team_abbr: team${team + 1}\nmodel_abbr: model\ndesignated_model: true\n`];
    for (const week of upTo(size.rounds)) {
      yield [`model-output/${model}/${day(week)}-${model}.csv`, forecasts(team, week, size)];
    }
  }
}

export function writeHub(folder, files) {
  for (const [path, content] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

if (process.argv[1] && import.meta.url === pathToFileURL(realpathSync(process.argv[1])).href) {
  const [folder = "hub", size] = process.argv.slice(2);
  writeHub(folder, simulatedHub(size === "season" ? SEASON : {}));
}
