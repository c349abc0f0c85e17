import type { Command } from "commander";
import { adversaries } from "../analysis/adversaries.ts";
import type { BadSequenceOptions } from "../analysis/adversary.ts";
import {
  ATTACK_ROUNDS,
  type AttackResult,
  attackWithPauses,
  BAD_SEQUENCE_PARAMETERS,
  mostForced,
} from "../analysis/attack.ts";
import { compliantMethod } from "../analysis/theorem-6.ts";
import { tableDestination } from "../api/destinations.ts";
import { counted } from "../base/text.ts";
import type { TableWriter } from "../formats/table.ts";
import { allocationPromise, allocatorText, comparatorNames, regretText } from "../jobs/allocate-words.ts";
import { Outputs } from "../node/outputs.ts";
import { addParameter, type Flags, parseList } from "./flags.ts";
import { addGainFlags } from "./gain-flags.ts";
import { Progress } from "./progress.ts";
import { table } from "./table.ts";
import { plain, print } from "./terminal.ts";

interface AttackFlags extends Flags {
  adversary?: string[];
  experts?: string[];
  out?: string;
  json?: boolean;
}

const ROWS_AT_ONCE = 10_000;

/** The bad sequence's `alpha` is `--bad-alpha`, since methods have one too. */
function badFlag(name: string): string {
  return `bad${name[0].toUpperCase()}${name.slice(1)}`;
}

export function define(command: Command): void {
  command
    .optionsGroup("Attacking:")
    .option("--adversary <names>", "only these of the adversaries below (default: all)", parseList)
    .option(
      "--experts <number or names>",
      "how many experts, named e1, e2 and so on, or their names (default: 2)",
      parseList,
    )
    .optionsGroup("Results:")
    .option("--out <file>", "save, for allocate, the gains that forced the most regret to the baseline")
    .option("--json", "print the results as JSON");
  const lines = adversaries.map(({ name, summary }) => `  ${name.padEnd(19)}${summary}`);
  command.addHelpText("after", `\nAdversaries:\n${lines.join("\n")}`);
  const help = {
    net: "put the method inside the safety net (default: only without --method)",
    rounds: `the length of each sequence (default: ${ATTACK_ROUNDS})`,
  };
  const optionsOf = addGainFlags(command, { omit: ["range"], help }, [compliantMethod()]);
  for (const [name, parameter] of Object.entries(BAD_SEQUENCE_PARAMETERS)) {
    addParameter(command, badFlag(name), parameter, "GenerateBadSeq:");
  }

  const run = async (flags: AttackFlags, outputs: Outputs): Promise<void> => {
    const out = tableDestination(outputs, "out", flags.out);
    const badSequence: BadSequenceOptions = Object.fromEntries(
      Object.keys(BAD_SEQUENCE_PARAMETERS).map((name) => [name, flags[badFlag(name)]]),
    );
    const options = optionsOf(flags);
    const method = options.method === "compliant" ? compliantMethod(badSequence) : options.method;
    const experts = flags.experts?.length === 1 ? Number(flags.experts[0]) : flags.experts;
    const bar = new Progress();
    let played = 0;
    const results = await attackWithPauses(
      { ...options, method, experts, badSequence, adversaries: flags.adversary },
      (share, rounds) => {
        played += rounds;
        return bar.update("attacking", share, played);
      },
    ).finally(() => bar.stop());

    const worst = results.reduce((most, result) => (result.peak.mixture > most.peak.mixture ? result : most));
    if (out) writeSequence(await out.open(), worst);
    await outputs.publish();
    const { settings, rounds, bounds, experts: names } = worst;
    const summary = {
      ...{ settings, experts: names, rounds, bounds, forced: mostForced(results), saved: out ? worst.adversary : null },
      attacks: results.map(({ adversary, tactic, peak, regret }) => ({ adversary, tactic, peak, regret })),
    };
    await print(
      summary,
      () => attackText(results, out && `Saved the sequence of ${worst.adversary} to ${flags.out}.`),
      flags,
    );
  };
  command.action((flags: AttackFlags) => Outputs.during([], (outputs) => run(flags, outputs)));
}

function writeSequence(writer: TableWriter, { experts, rounds, sequence }: AttackResult): void {
  const gains = sequence();
  for (let from = 0; from < rounds; from += ROWS_AT_ONCE) {
    const column = (value: (round: number) => number): Float64Array =>
      Float64Array.from({ length: Math.min(ROWS_AT_ONCE, rounds - from) }, (_, row) => value(from + row));
    writer.write([
      { name: "time", values: column((round) => round + 1) },
      ...experts.map((name, i) => ({ name, values: column((round) => gains[round * experts.length + i]) })),
    ]);
  }
  writer.end();
}

function attackText(results: readonly AttackResult[], saved: string | undefined): string {
  const [{ settings, experts, rounds, bounds }] = results;
  const comparators = comparatorNames(settings);
  const cells = (regrets: AttackResult["bounds"]): string[] => comparators.map(([name]) => regretText(regrets[name]));
  const rows = [
    ["adversary", "tactic", ...comparators.map(([, words]) => words)],
    ...results.map(({ adversary, tactic, peak }) => [adversary, tactic, ...cells(peak)]),
    ["most forced", "", ...cells(mostForced(results))],
    ["proven limit", "", ...cells(bounds)],
  ];
  return [
    plain(
      `Target: ${allocatorText(settings)}; ${counted(experts.length, "expert")}, ${counted(rounds, "round")}, gains from 0 to 1.`,
    ),
    `The largest regret after any round, to:\n${table(rows, 2)}`,
    plain(allocationPromise(settings) + (settings.net ? "" : " Add --net to put the method inside it.")),
    ...(saved ? [plain(saved)] : []),
  ].join("\n\n");
}
