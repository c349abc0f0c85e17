import { move, type Tactic } from "../../analysis/adversary.ts";
import { type AttackOptions, arenaFor, attack, duel } from "../../analysis/attack.ts";
import { Allowance, Extremes, TIME } from "../../jobs/history/trace.ts";
import type { Tell } from "../messages.ts";
import { contenders } from "./contenders.ts";
import { leadAt } from "./drawing.ts";

const POINTS = 2400;
const DIFFERENCE = 2;
const TO_AVERAGE = 3;
const TO_BEST = 4;

export interface DuelRequest {
  /** An adversary's name, or a drawing. */
  readonly sequence: string | readonly number[];
  readonly rounds: number;
  readonly alpha?: number;
}

/** One contender's run, thinned so that it keeps each line's extremes. */
export interface Bout {
  readonly name: string;
  readonly round: readonly number[];
  /** A's total gain less B's. */
  readonly difference: readonly number[];
  readonly toAverage: readonly number[];
  readonly toBest: readonly number[];
}

/** Each round goes to the expert who brings the lead closer to the drawing. */
function following(heights: readonly number[], rounds: number): Tactic {
  return {
    label: "a drawing",
    start() {
      let difference = 0;
      return (view, gains) => {
        const up = difference <= leadAt(heights, view.rounds + 1, rounds);
        difference += up ? 1 : -1;
        move(gains, up);
      };
    },
  };
}

/** An adversary answers the method, so each contender meets a sequence of its own. */
function gainsFor({ sequence, rounds }: DuelRequest, options: AttackOptions): Float64Array {
  if (typeof sequence === "string") return attack({ ...options, adversaries: [sequence] })[0].sequence();
  const gains = new Float64Array(2 * rounds);
  duel(arenaFor({ rounds, method: "average" }), following(sequence, rounds), gains);
  return gains;
}

export function playDuel(request: DuelRequest, tell: Tell): Bout[] {
  return contenders(request.rounds, request.alpha).map(({ name, options }, index, all) => {
    tell(`Playing: ${name}`, index / all.length);
    const gains = gainsFor(request, options);
    const game = arenaFor(options).fresh();
    const lines = [DIFFERENCE, TO_AVERAGE, TO_BEST];
    const trace = new Extremes(TO_BEST + 1, new Allowance(), lines, lines);
    let difference = 0;
    for (let at = 0; at < gains.length; at += 2) {
      game.play(gains, at);
      difference += gains[at] - gains[at + 1];
      const row = trace.open(game.rounds);
      trace.cells[row + DIFFERENCE] = difference;
      trace.cells[row + TO_AVERAGE] = game.regret.average;
      trace.cells[row + TO_BEST] = game.regret.best;
    }
    trace.thin(POINTS);
    const [round, ahead, toAverage, toBest] = [TIME, ...lines].map((column) => trace.column(column));
    return { name, round, difference: ahead, toAverage, toBest };
  });
}
