import Table from "cli-table3";
import { plain } from "./terminal.ts";

const BORDERS = ["top", "top-mid", "top-left", "top-right", "bottom", "bottom-mid", "bottom-left", "bottom-right"];
const RULES = ["left-mid", "mid", "mid-mid", "right", "right-mid"];
const chars = { ...Object.fromEntries([...BORDERS, ...RULES].map((name) => [name, ""])), left: "  ", middle: "  " };

/** Aligned columns without borders or colours. The first `textColumns` are flush left, the others flush right. */
export function table(rows: readonly (readonly string[])[], textColumns = 1): string {
  const aligned = new Table({
    chars,
    style: { head: [], border: [], "padding-left": 0, "padding-right": 0, compact: true },
    colAligns: rows[0].map((_, column) => (column < textColumns ? "left" : "right")),
  });
  aligned.push(...rows.map((row) => row.map(plain)));
  return aligned.toString().replace(/ +$/gm, "");
}
