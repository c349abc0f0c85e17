import { type Adversary, type Arena, move, type Tactic, upOrDown } from "./adversary.ts";

/** The paper's S2: climbs to a lead of `height`, swings down and up there, and comes back so that all experts tie. */
export function swing(rounds: number, height: number, up = true): Tactic {
  return upOrDown(`at a lead of ${height}`, ({ rounds: played }) => {
    const rising = played < height || (played < rounds - height && (played - height) % 2 === 1);
    return rising === up;
  });
}

/** The proof helps whichever side starts with at most half of the weight. */
function helpsFirst(arena: Arena): boolean {
  return arena.fresh().weights[0] <= 0.5;
}

/** The lead at which the helped side's weight rose most on its way to 2/3. The printed S2 climbs one step past it. */
function steepestLead(arena: Arena, up: boolean): number {
  const game = arena.fresh();
  const gains = new Float64Array(game.experts.length);
  const helped = (): number => (up ? game.weights[0] : 1 - game.weights[0]);
  move(gains, up);
  let steepest = { lead: 1, rise: -Infinity };
  while (helped() < 2 / 3 && game.rounds < Math.floor(arena.rounds / 2)) {
    const before = helped();
    game.play(gains);
    if (helped() - before > steepest.rise) steepest = { lead: game.rounds, rise: helped() - before };
  }
  return steepest.lead;
}

export const lead: Adversary = {
  name: "lead",
  summary: "Theorem 1's first sequence: one expert wins every round",
  aim: "best",
  tactics(arena) {
    const up = helpsFirst(arena);
    return [upOrDown(up ? "the first expert" : "all but the first expert", () => up)];
  },
};

export const steepestSwing: Adversary = {
  name: "swing",
  summary: "Theorem 1's second sequence: swings where the method's weight moves most",
  aim: "mixture",
  tactics(arena) {
    const up = helpsFirst(arena);
    return [swing(arena.rounds, steepestLead(arena, up), up)];
  },
};
