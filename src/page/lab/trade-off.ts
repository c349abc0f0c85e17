import { attack, mostForced } from "../../analysis/attack.ts";
import { exactLimit } from "../../analysis/paper/figure-1.ts";
import type { FrontierPoint } from "../../rules/frontier.ts";
import type { Tell } from "../messages.ts";
import { contenders } from "./contenders.ts";

const ALPHAS = [0, 0.1, 0.2, 0.3, 0.4];

export interface Measured extends FrontierPoint {
  readonly name: string;
}

/** The largest regrets that the adversaries forced, beside the least that any method can guarantee. */
export interface TradeOff {
  readonly rounds: number;
  readonly limit: readonly FrontierPoint[];
  readonly exponential: readonly Measured[];
  readonly safe: readonly Measured[];
}

export function measureTradeOff(rounds: number, tell: Tell): TradeOff {
  const [tuned, ...safe] = contenders(rounds);
  const rates = ALPHAS.map((alpha) => ({ ...contenders(rounds, alpha)[0], name: `α = ${alpha}` }));
  const measured = [{ ...tuned, name: "tuned" }, ...rates, ...safe].map(({ name, options }, index, all) => {
    tell(`Attacking: ${name}`, index / all.length);
    return { name, ...mostForced(attack(options)) };
  });
  return {
    rounds,
    limit: exactLimit(rounds),
    exponential: measured.slice(0, -safe.length),
    safe: measured.slice(-safe.length),
  };
}
