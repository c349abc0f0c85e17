import { unreadable } from "./grid.ts";
import { LIMITS, pastLimit } from "./limits.ts";
import type { Source } from "./table.ts";

/** A source's text, checked to be text, with every line ending as \n. */
export async function* cleanText(source: Source, encoding: string | undefined): AsyncIterable<string> {
  let afterReturn = false;
  for await (const piece of source.text(encoding)) {
    const text: string = afterReturn && piece.startsWith("\n") ? piece.slice(1) : piece;
    afterReturn = piece.endsWith("\r");
    if (text.includes("\0")) {
      throw unreadable(
        source.name,
        "it holds zero bytes, so it is not plain text",
        {
          advice: "If it is UTF-16 without a byte-order mark",
          choose: { option: "encoding", among: ["utf-16le", "utf-16be"] },
        },
        "Save it again as CSV",
      );
    }
    const bad = text.indexOf("\ufffd");
    if (bad >= 0) {
      const near = JSON.stringify(text.slice(Math.max(0, bad - 15), bad + 15));
      throw unreadable(
        source.name,
        `it is not valid ${encoding ?? "UTF-8"} near ${near}`,
        ...(encoding === undefined
          ? [{ advice: "If it was saved in Western Europe or the Americas", set: { encoding: "windows-1252" } }]
          : []),
        { advice: "Name its encoding", choose: { option: "encoding" } },
      );
    }
    yield text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
  }
}

export function checkLine(place: string, length: number): void {
  if (length <= LIMITS.lineCharacters) return;
  throw pastLimit(place, "the line", LIMITS.lineCharacters, "characters", "Look for a quote that is never closed");
}
