export { type ErrorCode, SafehedgeError } from "./base/errors.ts";
export { type Allocator, type AllocatorOptions, createAllocator } from "./engine/allocator.ts";
export { type BacktestData, type BacktestOptions, type BacktestResult, backtest } from "./engine/backtest.ts";
export {
  type Combiner,
  type CombinerOptions,
  createCombiner,
  type Forecast,
  restoreCombiner,
  type Snapshot,
} from "./engine/combiner.ts";
export type { Options } from "./engine/options.ts";
export type { Standing } from "./engine/standing.ts";
export type { Forecaster, Row } from "./forecasters/forecaster.ts";
export type { Bounds, Context, Method } from "./methods/method.ts";
export { methods } from "./methods/table.ts";
export type { Feedback, Rule } from "./rules/rule.ts";
