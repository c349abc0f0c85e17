import { SafehedgeError } from "../base/errors.ts";

/** By the system's code: the cause, and what to do. */
const FAILURES: Record<string, readonly [string, string]> = {
  ENOENT: ["its folder does not exist", "Create the folder, or choose another path"],
  ENOTDIR: ["part of its path is not a folder", "Choose another path"],
  EEXIST: ["part of its path is not a folder", "Choose another path"],
  EISDIR: ["it is a folder", "Name a file"],
  EACCES: ["permission is denied", "Choose another path"],
  EPERM: ["permission is denied", "Close any program that has it open, or choose another path"],
  EBUSY: ["another program has it open", "Close that, or choose another path"],
  EROFS: ["the disk is read-only", "Choose another path"],
  ENOSPC: ["the disk is full", "Free some space, and run again"],
  EDQUOT: ["the disk quota is used up", "Free some space, and run again"],
  EFBIG: ["it would pass the largest size that a file may have", "Raise that limit, or split the input"],
  EPIPE: ["its reader left before the end, so the state was not stored", "Read it whole, or write to a file"],
};

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}

/** A failed write as a refusal that names the file. */
export function cannotWrite(name: string, error: unknown): SafehedgeError {
  if (error instanceof SafehedgeError) return error;
  const [cause, advice] = FAILURES[codeOf(error) ?? ""] ?? [(error as Error).message, "Choose another path"];
  return new SafehedgeError("output", { cause: `Cannot write ${name}: ${cause}`, remedies: [{ advice }] });
}

export function writing<T>(name: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw cannotWrite(name, error);
  }
}
