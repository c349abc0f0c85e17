export { adversaries } from "./analysis/adversaries.ts";
export type { Adversary, BadSequenceOptions, Opponent, Tactic, View } from "./analysis/adversary.ts";
export { type AttackOptions, type AttackResult, attack } from "./analysis/attack.ts";
export { compare, type OracleOptions, type OracleResult, oracle } from "./analysis/compare/compare.ts";
export type { CompareOptions, Comparison, Entry } from "./analysis/compare/contest.ts";
export { compliantMethod } from "./analysis/theorem-6.ts";
export {
  type ErrorCode,
  type Problem,
  type Remedy,
  SafehedgeError,
  type Spelling,
  wordProblem,
} from "./base/errors.ts";
export {
  type Allocator,
  type AllocatorOptions,
  type AllocatorSnapshot,
  createAllocator,
  restoreAllocator,
} from "./engine/allocator.ts";
export { type BacktestData, type BacktestOptions, type BacktestResult, backtest } from "./engine/backtest.ts";
export {
  type Combiner,
  type CombinerOptions,
  createCombiner,
  type Forecast,
  restoreCombiner,
  type Snapshot,
} from "./engine/combiner.ts";
export type { AllocationStanding } from "./engine/game.ts";
export type { Options } from "./engine/options.ts";
export type { Regrets } from "./engine/regrets.ts";
export type { Standing } from "./engine/standing.ts";
export type { Forecaster, Row } from "./forecasters/forecaster.ts";
export type { Bounds, Context, Method } from "./methods/method.ts";
export { methods } from "./methods/table.ts";
export { type FrontierPoint, frontierGivenAverage, frontierGivenBest } from "./rules/frontier.ts";
export type { Feedback, Rule } from "./rules/rule.ts";
