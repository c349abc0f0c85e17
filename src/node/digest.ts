import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";

type Pieces = AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string>;

export async function digestOf(pieces: Pieces): Promise<string> {
  const hash = createHash("sha256");
  for await (const piece of pieces) hash.update(piece);
  return hash.digest("hex").slice(0, 32);
}

/** Undefined if there is no such file. */
export async function digestOfFile(path: string): Promise<string | undefined> {
  return existsSync(path) ? digestOf(createReadStream(path)) : undefined;
}
