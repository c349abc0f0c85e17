#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import type { AlertError } from "../api/strict.ts";
import { SafehedgeError } from "../base/errors.ts";
import { tightenHeapOnceLarge } from "./heap.ts";
import { say } from "./terminal.ts";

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

/** Returns the exit code. */
async function run(args: readonly string[]): Promise<number> {
  const { version } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));
  const program = new Command("safehedge")
    .description("Combine forecasts, and never trail their average by more than one bad round.")
    .version(version)
    .addHelpText("after", "\nStart with: safehedge combine forecasts.csv")
    .exitOverride()
    .configureOutput({ outputError: () => undefined });
  let called: Command | undefined;
  for (const [name, summary, load] of COMMANDS) {
    const command = program.command(name).description(summary);
    if (name !== (args[0] === "help" ? args[1] : args[0])) continue;
    (await load()).define(command);
    called = command;
  }
  try {
    await program.parseAsync(args, { from: "user" });
    return 0;
  } catch (error) {
    if (error instanceof SafehedgeError) return refuse(error, args, called);
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return 0;
    return error.code === "commander.help" ? 2 : refuse(misuse(error, called), args, called);
  }
}

function misuse({ message }: CommanderError, command: Command | undefined): SafehedgeError {
  const cause = message.replace(/^error: |\.$/g, "").replaceAll("\n", " ");
  const advice = `See "safehedge ${command ? `${command.name()} ` : ""}--help"`;
  return new SafehedgeError("option", { cause, remedies: [{ advice }] });
}

async function refuse(error: SafehedgeError, args: readonly string[], command: Command | undefined): Promise<number> {
  const { code, message, problems, alerts } = error as SafehedgeError & Partial<AlertError>;
  const { refusalText } = await import("./refusal.ts");
  const lead = alerts ? `${(await import("./combine-text.ts")).alertText({ alerts })}\n\n` : "";
  // What is refused may be a write to these very streams.
  await Promise.allSettled([
    say("stderr", lead + refusalText(problems, args, command)),
    args.includes("--json") && say("stdout", JSON.stringify({ error: { code, message, problems }, alerts }, null, 2)),
  ]);
  return code === "alert" ? 3 : 2;
}

async function fault(error: unknown): Promise<number> {
  await say(
    "stderr",
    `safehedge: this is a fault in safehedge; please report it.\n${(error as Error)?.stack ?? error}`,
  );
  return 1;
}

// Exiting, where the default would kill, lets drafts and locks be removed.
process.on("SIGINT", () => process.exit(130));
process.on("SIGTERM", () => process.exit(143));
// Help may be cut short by a reader such as `head`. Results see to their own errors.
process.stdout.on("error", () => undefined);

tightenHeapOnceLarge();
void run(process.argv.slice(2))
  .catch(fault)
  .then((code) => {
    process.exitCode = code;
  });
