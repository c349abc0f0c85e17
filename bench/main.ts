// `npm run bench` runs every suite on the built package; `npm run bench -- start daily` runs those named.
import { cpus } from "node:os";
import { figure } from "../src/base/text.ts";
import { commandSuites } from "./commands.ts";
import { librarySuites } from "./library.ts";
import type { Measure, Suite } from "./measure.ts";
import { pageSuite } from "./page.ts";

function cell({ seconds, megabytes }: Measure, yardstick: Measure): string {
  const time = seconds < 1 ? `${figure(1000 * seconds, 2)} ms` : `${figure(seconds, 3)} s`;
  return `${figure(seconds / yardstick.seconds, 2)}× (${time}${megabytes ? `, ${Math.round(megabytes)} MB` : ""})`;
}

/** Prints a Markdown table, row by row. */
async function report({ name, title, sizes, cases }: Suite): Promise<void> {
  console.log(
    `\n${name}: ${title}\n\n| | ${sizes.map((size) => figure(size)).join(" | ")} |\n|${" --- |".repeat(sizes.length + 1)}`,
  );
  const yardsticks: Measure[] = [];
  for (const job of cases) {
    const cells: string[] = [];
    for (const [column, size] of sizes.entries()) {
      const measure = await job.run(size);
      yardsticks[column] ??= measure;
      cells.push(cell(measure, yardsticks[column]));
    }
    console.log(`| ${job.name} | ${cells.join(" | ")} |`);
  }
}

const suites = [...librarySuites, ...commandSuites, pageSuite];
const wanted = process.argv.slice(2);
if (wanted.some((name) => !suites.some((suite) => suite.name === name))) {
  console.error(`The suites are: ${suites.map(({ name }) => name).join(", ")}.`);
  process.exit(2);
}
console.log(
  `${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}. Each time is also a multiple of the first row's.`,
);
for (const suite of suites) if (wanted.length === 0 || wanted.includes(suite.name)) await report(suite);
