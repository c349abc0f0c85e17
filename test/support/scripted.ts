import type { Method } from "../../src/index.ts";

/** A method for points that learns nothing, and proposes whatever the script says, given the mean and the round. */
export function scripted(script: (mean: number, round: number) => number): Method {
  return {
    name: "scripted",
    summary: "proposes what it is told",
    forecaster: () => ({
      state: {},
      memoWidth: 0,
      resize: () => undefined,
      learn: () => undefined,
      propose({ mean, id }, into) {
        into[0] = script(mean[0], id);
      },
      explain({ experts, proposal }, weights) {
        weights.fill(0, 0, experts);
        return proposal[0];
      },
    }),
  };
}
