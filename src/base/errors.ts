/** What went wrong, for programs that react to a refusal. */
export type ErrorCode =
  /** An option is unknown, out of range or at odds with another. */
  | "option"
  /** A forecast, outcome or file cannot be used. */
  | "input"
  /** The input is past a documented limit. */
  | "limit"
  /** No pending forecast has this id: it was scored, given up or never issued. */
  | "not-pending"
  /** A snapshot or state file is damaged, newer, locked or made with other settings. */
  | "state"
  /** An output cannot be written. */
  | "output";

/** A refusal that the caller can mend. Its message names the place, the cause and the remedy. */
export class SafehedgeError extends Error {
  override readonly name = "SafehedgeError";

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** Users' text inside a message: quoted, shortened and free of control characters. */
export function quote(text: unknown): string {
  const whole = String(text);
  return JSON.stringify(whole.length > 60 ? `${whole.slice(0, 57)}...` : whole);
}
