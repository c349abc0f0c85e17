import type { Method } from "../../src/index.ts";

/** A method that learns nothing, and proposes whatever the script says, given the mean and the row's number. */
export function scripted(script: (mean: number, round: number) => number): Method {
  return {
    name: "scripted",
    summary: "proposes what it is told",
    forecaster: () => ({
      state: {},
      memoWidth: 0,
      resize: () => undefined,
      learn: () => undefined,
      propose({ mean, width, id }, into) {
        for (let k = 0; k < width; k++) into[k] = script(mean[k], id);
      },
      explain({ experts, proposal }, weights) {
        weights.fill(0, 0, experts);
        return proposal[0];
      },
    }),
  };
}
