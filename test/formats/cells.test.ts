import fc from "fast-check";
import { expect, test } from "vitest";
import { readDate } from "../../src/formats/dates.ts";
import { readNumber, UNREADABLE } from "../../src/formats/numbers.ts";

test("plain decimals read to the bit as Number reads them", () => {
  const digits = (most) => fc.stringMatching(new RegExp(`^[0-9]{1,${most}}$`));
  const decimal = fc
    .tuple(fc.constantFrom("", "-"), digits(12), digits(12))
    .map(([sign, whole, part]) => `${sign}${whole}.${part}`);
  const property = fc.property(
    fc.oneof(decimal, fc.double({ noNaN: true, noDefaultInfinity: true }).map(String)),
    (text) => {
      expect(readNumber(text, ".")).toBe(Number(text));
      expect(readNumber(text.replace(".", ","), ",")).toBe(Number(text));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test.each([
  ["1,234.5", ".", 1234.5],
  ["1.234,5", ",", 1234.5],
  ["1\u202f234,5", ",", 1234.5],
  ["1'234.5", ".", 1234.5],
  ["12,34,567", ".", 1234567],
  ["(12.5)", ".", -12.5],
  ["12.5-", ".", -12.5],
  ["−3", ".", -3],
  ["-$1,000", ".", -1000],
  ["12,5 €", ",", 12.5],
  ["7%", ".", 0.07],
  [" +1E3 ", ".", 1000],
])("%s with the mark %s is %d", (text, mark, value) => expect(readNumber(text, mark)).toBe(value));

test.each(["", " ", "NA", "NaN", "null", "#N/A", "n/a", "None", "-", "<NA>"])("%j is missing, never zero", (text) => {
  expect(readNumber(text, ".")).toBeNaN();
});

test.each(["Inf", "-Infinity", "1e999", "12o.5", "0x10", "1,23", "1.2.3", "10²", "--5", "e5", "1 2"])(
  "%j is no number",
  (text) => {
    expect(readNumber(text, ".")).toBe(UNREADABLE);
  },
);

test.each([
  ...[
    "2024-03-04",
    "2024/3/4",
    "04.03.2024",
    "4/3/24",
    "4 Mar 2024",
    "04-Mar-24",
    "March 4th, 2024",
    "Mon, 4 März 2024",
    "04MAR2024",
    "2024-W10",
  ].map((text) => [text, "2024-03-04"]),
  ...[
    "2024-04",
    "2024 Apr",
    "Apr 2024",
    "Apr-24",
    "2024M04",
    "04/2024",
    "2024Q2",
    "2024 Q2",
    "Q2 2024",
    "avril 2024",
  ].map((text) => [text, "2024-04-01"]),
  ...[
    "2024-03-04 13:05",
    "2024-03-04T13:05:00.000Z",
    "4/3/2024 1:05 PM",
    "2024-03-04 14:05:00+01:00",
    "2024-03-04 08:05:00 EST",
  ].map((text) => [text, "2024-03-04T13:05Z"]),
])("%s is %s", (text, iso) => expect(readDate(text, "dmy")).toBe(Date.parse(iso)));

test.each(["2023-02-29", "2024-13-01", "2024-01-01 25:00", "Total", "12.5", "2024", "model 12"])(
  "%j is no date",
  (text) => {
    expect(readDate(text, "dmy")).toBe(UNREADABLE);
  },
);
