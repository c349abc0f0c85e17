import { describe, expect, test } from "vitest";
import { attack, frontierGivenAverage, frontierGivenBest } from "../../src/index.ts";
import reference from "../fixtures/paper-reference.json";
import { coins, play, table } from "../support/gains.ts";

const sequences = {
  ALT: (T, N) => table(T, N, (t, i) => (i + t) % 2),
  LEAD: (T, N) => table(T, N, (_, i) => Number(i === 0)),
  "S2(T/10)": (T, N) =>
    table(T, N, (t, i) => Number((t <= T / 10 || (t <= T - T / 10 && (t - T / 10) % 2 === 0)) === (i === 0))),
  MOD: (T, N) => table(T, N, (t, i) => ((t * (2 * i + 3) + i * i) % 17) / 32 + (i === 0 ? 0.25 : 0)),
  "BERN(1)": coins,
};

const algorithms = {
  EW: () => ({ method: "ew" }),
  "EW(alpha=0)": () => ({ method: "ew", alpha: 0 }),
  "EW(alpha=0.25)": () => ({ method: "ew", alpha: 0.25 }),
  Prod: () => ({ method: "prod" }),
  FPLuniform: () => ({ method: "fpl", expected: true }),
  FPLexp: () => ({ method: "fpl", expected: true, noise: "exponential" }),
  BW: () => ({ method: "best-worst" }),
  BA: () => ({ method: "best-average" }),
  PA: () => ({ method: "phased-aggression" }),
  DProd: (T, N) => ({ method: "d-prod", eta: Math.min(0.5, Math.sqrt(Math.log(N) / T)) }),
  DProdTuned: () => ({ method: "d-prod" }),
  ABProd: () => ({ method: "ab-prod" }),
  AdaHedge: () => ({ method: "adahedge" }),
  ExtraExpert: () => ({ method: "extra-expert" }),
};

describe("independently computed numbers", () => {
  test.each(reference.cases)(
    "$algorithm on $sequence, T = $T, N = $N",
    ({ algorithm, sequence, T, N, D, ...known }) => {
      const prior = D && { e0: D[0], e1: D[1] };
      const { regret } = play(sequences[sequence](T, N), { ...algorithms[algorithm](T, N), prior });
      expect(regret.best).toBeCloseTo(known.best, 5.7);
      expect(regret.mixture).toBeCloseTo(known.toD ?? known.avg, 5.7);
      expect(regret.worst).toBeCloseTo(known.worst, 5.7);
    },
  );

  test.each(reference.frontier)("the exact frontier at T = $T", ({ T, ...known }) => {
    const root = Math.sqrt(T);
    expect(frontierGivenAverage(T, T).best).toBeCloseTo(known.minimax, 3.7);
    expect(frontierGivenAverage(T, 1).best).toBeCloseTo(known.leastBestGivenAvg1, 3.7);
    expect(frontierGivenAverage(T, 0.5).best).toBeCloseTo(known.leastBestGivenAvgHalf, 3.7);
    expect(frontierGivenBest(T, root / 2).average).toBeCloseTo(known["leastAvgGivenAlpha0.5"], 3.7);
    expect(frontierGivenBest(T, root).average).toBeCloseTo(known.leastAvgGivenAlpha1, 3.7);
    const least = known.leastAvgGivenSqrtTlog2TOver10;
    expect(frontierGivenBest(T, Math.sqrt(T * Math.log2(T)) / 10)?.average).toEqual(
      least === null ? undefined : expect.closeTo(least, 3.7),
    );
  });

  test.each(reference.badSequences)("GenerateBadSeq against $algorithm, T = $T, gamma = $gamma", (known) => {
    const [{ regret }] = attack({
      ...algorithms[known.algorithm](),
      rounds: known.T,
      adversaries: ["bad-sequence"],
      badSequence: { alpha: known.alpha, gamma: known.gamma, stop: known.exitThreshold !== null },
    });
    expect(regret.best).toBeCloseTo(known.best, 5);
    expect(regret.average).toBeCloseTo(known.avg, 5);
  });
});
