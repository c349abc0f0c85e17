import { expect, test, vi } from "vitest";
import { encodeNumbers } from "../../src/base/encoding.ts";
import { seal } from "../../src/engine/state/seal.ts";
import { createCombiner, restoreCombiner } from "../../src/index.ts";

function snapshot() {
  const combiner = createCombiner({ experts: ["a", "b"], method: "mlpol" });
  combiner.observe(combiner.predict([1, 3]).id, 1);
  combiner.predict([1, 3]);
  return combiner.snapshot();
}

test("a snapshot with any changed character is refused", () => {
  const text = JSON.stringify(snapshot());
  for (const { index } of text.matchAll(/(?<="[^",:]*)\w|[1-9]/g)) {
    const changed = text.slice(0, index) + (text[index] === "7" ? "8" : "7") + text.slice(index + 1);
    // The seventeenth digit of a number may not matter.
    if (JSON.stringify(JSON.parse(changed)) === text) continue;
    expect(() => restoreCombiner(JSON.parse(changed)), `at ${index}`).toThrow(/damaged|newer/);
  }
  expect(() => restoreCombiner(text)).toThrow("JSON.parse");
});

test("a snapshot whose parts do not fit together is refused, whatever its checksum", () => {
  const { checksum: _checksum, ...whole } = snapshot();
  const { account } = whole;
  for (const change of [
    { account: { ...account, experts: ["a"] } },
    { account: { ...account, net: { ...account.net, balances: `${account.net.balances}!` } } },
    { account: { ...account, pending: [{ ...account.pending[0], rows: "" }] } },
    { account: undefined },
    { experts: ["a"] },
  ]) {
    expect(() => restoreCombiner(seal({ ...whole, ...change })), Object.keys(change)[0]).toThrow("damaged");
  }
});

test("numbers are encoded alike without Node's Buffer", async () => {
  const numbers = [0, -0, Number.NaN, -Infinity, ...Array.from({ length: 3000 }, (_, i) => Math.sqrt(i))];
  vi.resetModules();
  vi.stubGlobal("Buffer", Object.assign(class extends Buffer {}, { from: () => undefined }));
  const portable = await import("../../src/base/encoding.ts").finally(vi.unstubAllGlobals);
  expect(portable.encodeNumbers(numbers)).toBe(encodeNumbers(numbers));
  expect(portable.decodeNumbers(encodeNumbers(numbers))).toEqual(numbers);
});
