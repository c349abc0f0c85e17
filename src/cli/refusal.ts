// A refusal for the command line: each problem on a line, and then the commands that settle them all.
import type { Command, Option } from "commander";
import { type OptionValue, type Problem, type Remedy, type Spelling, wordProblem } from "../base/errors.ts";
import { answersTo, withRemedy } from "../base/remedies.ts";
import { argumentsOf, flagOf, shellWords } from "../report/command.ts";
import { plain } from "./terminal.ts";

const asFlag: Spelling = (option, value) =>
  value === undefined ? flagOf(option) : shellWords(argumentsOf(option, value));

/** `args` are all that the user gave. `command` has parsed them, unless they name none. */
export function refusalText(problems: readonly Problem[], args: readonly string[], command?: Command): string {
  const offered = problems.map((problem) => ({
    ...problem,
    remedies: problem.remedies
      ?.filter((remedy) => hasFlagsFor(remedy, command))
      .map((remedy) => ({
        ...remedy,
        unset: remedy.unset?.filter((name) => command?.getOptionValueSource(name) === "cli"),
      })),
  }));
  const lines = offered.map((problem) => `safehedge: ${plain(wordProblem(problem, asFlag))}`);
  const commands = command ? answersTo(offered).map((remedies) => shellWords(amended(args, command, remedies))) : [];
  const distinct = [...new Set(commands)];
  if (distinct.length === 0) return lines.join("\n");
  const heading = distinct.length === 1 ? "As a command:" : "As a command, for each answer:";
  return [...lines, "", heading, ...distinct.map((line) => `  safehedge ${line}`)].join("\n");
}

/** A job may know remedies that this command has no flag for. */
function hasFlagsFor({ set = {}, choose }: Remedy, command: Command | undefined): boolean {
  const flags = Object.entries(set).map(([option, value]) =>
    value === false ? argumentsOf(option, value)[0] : flagOf(option),
  );
  if (choose) flags.push(flagOf(choose.option));
  return flags.every((flag) => command?.options.some(({ long }) => long === flag));
}

/** The user's own arguments, with new flags in the place of those that the remedies change. */
function amended(args: readonly string[], command: Command, remedies: readonly Remedy[]): string[] {
  const options = remedies.reduce(withRemedy, command.opts<Record<string, OptionValue>>());
  const changed = new Set(remedies.flatMap(({ set = {}, unset = [] }) => [...Object.keys(set), ...unset]));
  const isChanged = (option: Option | undefined): boolean => changed.has(option?.attributeName() ?? "");
  const kept: string[] = [];
  let at = 0;
  while (at < args.length && args[at] !== "--") {
    const [flag] = args[at].split("=");
    const option = command.options.find(({ long }) => long === flag);
    const count = option?.required && flag === args[at] ? 2 : 1;
    if (!isChanged(option)) kept.push(...args.slice(at, at + count));
    at += count;
  }
  const added = [...changed].flatMap((name) => (options[name] === undefined ? [] : argumentsOf(name, options[name])));
  return [...kept, ...added, ...args.slice(at)];
}
