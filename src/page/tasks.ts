import { combineFiles, inspectFiles, weighFiles } from "./combine/tasks.ts";
import { playDuel } from "./lab/duel.ts";
import { measureTradeOff } from "./lab/trade-off.ts";

/** What the worker can do. Each task takes plain data, and tells how far it is. */
export const tasks = { inspectFiles, combineFiles, weighFiles, playDuel, measureTradeOff };

export type Tasks = typeof tasks;
