// `safehedge/jobs`: what the command line does, for Node programs.
export { type ErrorCode, type Problem, type Remedy, SafehedgeError } from "../base/errors.ts";
export { withRemedy } from "../base/remedies.ts";
export type { Alert } from "../engine/alerts.ts";
export type { Columns } from "../formats/memory.ts";
export type { CompareSummary } from "../jobs/compare.ts";
export type { Status } from "../jobs/daily/status.ts";
export type { Summary } from "../jobs/summary.ts";
export { type CombineResult, combine } from "./combine.ts";
export { type CompareResult, compare } from "./compare.ts";
export type { ResultColumns } from "./destinations.ts";
export type { Input } from "./input.ts";
export type { Caller, CombineOptions, CompareOptions, Destination, ReportOptions } from "./options.ts";
export { type StatusResult, status } from "./status.ts";
export { AlertError } from "./strict.ts";
