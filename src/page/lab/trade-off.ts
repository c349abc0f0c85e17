import { type AttackOptions, attack } from "../../analysis/attack.ts";
import { type FrontierPoint, frontierGivenAverage } from "../../rules/frontier.ts";
import type { Tell } from "../messages.ts";
import { contenders } from "./contenders.ts";

const ALPHAS = [0, 0.1, 0.2, 0.3, 0.4];
const LEAST_TO_AVERAGE = 0.1;
const LIMIT_POINTS = 40;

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

function measure(name: string, options: AttackOptions): Measured {
  const peaks = attack(options).map(({ peak }) => peak);
  return {
    name,
    best: Math.max(...peaks.map(({ best }) => best)),
    average: Math.max(...peaks.map(({ average }) => average)),
  };
}

export function measureTradeOff(rounds: number, tell: Tell): TradeOff {
  const [tuned, ...safe] = contenders(rounds);
  const rates = ALPHAS.map((alpha) => ({ ...contenders(rounds, alpha)[0], name: `α = ${alpha}` }));
  const measured = [{ ...tuned, name: "tuned" }, ...rates, ...safe].map(({ name, options }, index, all) => {
    tell(`Attacking: ${name}`, index / all.length);
    return measure(name, options);
  });
  const widest = frontierGivenAverage(rounds, Infinity).average / LEAST_TO_AVERAGE;
  const limit = Array.from({ length: LIMIT_POINTS + 1 }, (_, step) =>
    frontierGivenAverage(rounds, LEAST_TO_AVERAGE * widest ** (step / LIMIT_POINTS)),
  );
  return { rounds, limit, exponential: measured.slice(0, -safe.length), safe: measured.slice(-safe.length) };
}
