import { createGreedy, MOST_GREEDY_EXPERTS } from "../auto/index.ts";
import type { Method } from "./method.ts";

export const greedy: Method = {
  name: "greedy",
  summary: "ensemble selection on past windows; AutoGluon's default",
  pools: true,
  mostExperts: () => MOST_GREEDY_EXPERTS,
  learner: createGreedy,
};
