import { normalizeEncoding } from "@exodus/bytes/encoding.js";
import { quote, SafehedgeError } from "../base/errors.ts";

export function isGzip(head: Uint8Array): boolean {
  return head[0] === 0x1f && head[1] === 0x8b;
}

/** The standard name of an encoding. An unknown one is refused, where a decoder would pass over it. */
export function checkEncoding(label: string): string {
  const encoding = normalizeEncoding(label);
  if (encoding !== null && encoding !== "replacement") return encoding;
  throw new SafehedgeError("option", {
    cause: `There is no encoding ${quote(label)}`,
    remedies: [
      { advice: "Name another", choose: { option: "encoding", among: ["utf-8", "windows-1252", "utf-16le"] } },
    ],
  });
}
