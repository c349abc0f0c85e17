import type { Command } from "commander";
import type { GameOptions } from "../engine/game.ts";
import { suits } from "../methods/build.ts";
import type { Method } from "../methods/method.ts";
import { methods } from "../methods/table.ts";
import { addMethodFlags, type Flags, type MethodFlags } from "./flags.ts";

/** Adds `--method` and its options for the commands that play gains. Returns what reads them back. */
export function addGainFlags(
  command: Command,
  { omit = [], help }: Pick<MethodFlags, "omit" | "help">,
  more: readonly Method[] = [],
): (flags: Flags) => GameOptions {
  const offered = [...methods.filter((method) => suits(method, "gains")), ...more].map((method) => {
    const { gradient: _forForecasts, ...parameters } = method.parameters ?? {};
    return { ...method, parameters };
  });
  return addMethodFlags(command, {
    methods: offered,
    method: "adahedge, inside the net",
    omit: ["loss", "tau", "block", "delay", "patience", "pool", "perHorizon", ...omit],
    help: {
      baseline: "the mixture that the promise is against: average (default), one expert, or a=0.7,b=0.3",
      budget: "the promise, in widths of the range (default: 1)",
      ...help,
    },
  });
}
