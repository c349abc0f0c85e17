import type { Problem } from "../base/errors.ts";

/** `share` is from 0 to 1, where it is known. */
export type Tell = (doing: string, share?: number) => void;

/** What the worker says to the page. */
export type Reply = { doing: string; share?: number } | { result: unknown } | { problems: readonly Problem[] };
