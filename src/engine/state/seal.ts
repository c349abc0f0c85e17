import { canonical, checksumOf } from "../../base/encoding.ts";
import { SafehedgeError } from "../../base/errors.ts";

/** The version of snapshots and state files. A change to the account needs a new one, and a migration; one to a learner does not. */
export const FORMAT = 2;

export function damaged(what: string, cause: string): SafehedgeError {
  return new SafehedgeError(
    "state",
    `${what} is damaged: ${cause}. Restore it from a backup, or start afresh from the history.`,
  );
}

/** A copy as plain JSON, with a checksum. */
export function seal<T extends object>(content: T): T & { checksum: string } {
  const text = canonical(content);
  return { ...JSON.parse(text), checksum: checksumOf(text) };
}

/** A copy of the content of something sealed, if it is whole. */
export function unseal<T extends object>(sealed: object, what: string): T {
  const { checksum, ...content } = sealed as { checksum?: unknown };
  if (checksum !== checksumOf(canonical(content))) throw damaged(what, "its checksum does not match");
  return structuredClone(content) as T;
}

/** The format of what is ours and no newer than we are. It runs before the checksum, which may change with the format. */
export function formatOf(saved: unknown, kind: string, what: string): number {
  const { safehedge, format } = (saved ?? {}) as { safehedge?: unknown; format?: unknown };
  if (typeof saved === "string")
    throw new SafehedgeError("state", `${what} is text. Pass it through JSON.parse first.`);
  if (safehedge !== kind) throw damaged(what, `it does not begin as a safehedge ${kind} does`);
  if (typeof format === "number" && format > FORMAT) {
    throw new SafehedgeError(
      "state",
      `${what} has format ${format}, from a newer safehedge; this one reads up to format ${FORMAT}. Upgrade safehedge.`,
    );
  }
  if (format !== 1 && format !== FORMAT) throw damaged(what, "it has no valid format version");
  return format;
}

/** Runs a restoration, in which any failure but a refusal means that the saved data does not fit together. */
export function restoring<T>(what: string, restore: () => T): T {
  try {
    return restore();
  } catch (error) {
    if (error instanceof SafehedgeError && error.code !== "input") throw error;
    throw damaged(what, `its parts do not fit together (${(error as Error).message.replace(/\.$/, "")})`);
  }
}
