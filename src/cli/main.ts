#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { SafehedgeError, wordProblem } from "../base/errors.ts";
import { tightenHeapOnceLarge } from "../node/heap.ts";
import { asFlag } from "./spelling.ts";
import { plain } from "./terminal.ts";

/** Each command's module adds its arguments, flags and action. Only the one that is called is loaded. */
const COMMANDS: [string, string, () => Promise<{ define(command: Command): void }>][] = [
  ["combine", "combine forecasts; the main job", () => import("./combine.ts")],
  ["compare", "every method and hindsight oracle on the same data", () => import("./compare.ts")],
  ["status", "show how a daily job's state stands", () => import("./status.ts")],
  ["allocate", "weights over experts from a table of gains or losses", () => import("./allocate.ts")],
  ["attack", "run the paper's adversaries against a method", () => import("./attack.ts")],
  ["paper", "reproduce the paper's results", () => import("./paper.ts")],
  ["ui", "serve the in-browser page", () => import("./ui.ts")],
];

async function run(args: readonly string[]): Promise<void> {
  const { version } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));
  const called = args[0] === "help" ? args[1] : args[0];
  const hint = `See "safehedge ${COMMANDS.some(([name]) => name === called) ? `${called} ` : ""}--help".`;
  const program = new Command("safehedge")
    .description("Combine forecasts, and never trail their average by more than one bad round.")
    .version(version)
    .addHelpText("after", "\nStart with: safehedge combine forecasts.csv")
    .exitOverride()
    .configureOutput({
      outputError: (text, write) =>
        write(
          `safehedge: ${text
            .replace(/^error: /, "")
            .trim()
            .replace(/\n/g, " ")
            .replace(/(?<![.)])$/, ".")} ${hint}\n`,
        ),
    });
  for (const [name, summary, load] of COMMANDS) {
    const command = program.command(name).description(summary);
    if (name === called) (await load()).define(command);
  }
  await program.parseAsync(args, { from: "user" });
}

function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (error instanceof SafehedgeError) {
    const sentences = error.problems.map((problem) => wordProblem(problem, asFlag));
    process.stderr.write(`safehedge: ${plain(sentences.join(" "))}\n`);
    return 2;
  }
  process.stderr.write(
    `safehedge: this is a fault in safehedge; please report it.\n${(error as Error)?.stack ?? error}\n`,
  );
  return 1;
}

// Exiting, where the default would kill, lets drafts and locks be removed.
process.on("SIGINT", () => process.exit(130));
process.on("SIGTERM", () => process.exit(143));
// A reader such as `head` may leave early.
process.stdout.on("error", (error: NodeJS.ErrnoException) =>
  process.exit(error.code === "EPIPE" ? 0 : exitCodeOf(error)),
);

tightenHeapOnceLarge();
run(process.argv.slice(2)).catch((error) => {
  process.exitCode = exitCodeOf(error);
});
