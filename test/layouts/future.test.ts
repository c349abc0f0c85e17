import { describe, expect, test } from "vitest";
import { asked, combineWith } from "../support/questions.ts";
import { day } from "../support/tables.ts";
import { sales, table, timingOf } from "./support.ts";

const cells = sales(40);
/** Two series of three windows of three days, and then each one's future. The second series ends a day later. */
const rows = Array.from({ length: 24 }, (_, i) => {
  const [shop, place] = i < 18 ? [Math.floor(i / 9), i % 9] : [Math.floor((i - 18) / 3), 9 + (i % 3)];
  const [y, A, B] = cells[i];
  const fold = Math.floor(place / 3);
  return {
    unique_id: `s${shop}`,
    ds: day(1 + shop + place),
    cutoff: day(shop + 3 * fold),
    fold,
    y: i < 18 ? y : null,
    A,
    B,
  };
});
const [past, future] = [rows.slice(0, 18), rows.slice(18)];
const file = (some, header) => table(header, some.length, (i) => header.split(",").map((name) => some[i][name]));
const FULL = "unique_id,ds,cutoff,y,A,B";
const cv = file(past, FULL);
const whole = await combineWith(file(rows, FULL));

describe("history and future in two files are one file with its cutoffs written out", () => {
  test.each([
    ["future.csv", "unique_id,ds,A,B"],
    ["future.csv", "B,A,ds,unique_id"],
    ["future.csv", "unique_id,ds,cutoff,A,B"],
    ["future-empty-y.csv", FULL],
    ["y_future.csv", "unique_id,ds,y,A,B"],
    ["target.csv", "unique_id,ds,A,B"],
  ])("with %s as %s", async (name, header) => {
    const ahead = { [name]: file(future, header) };
    for (const files of [
      { "cv.csv": cv, ...ahead },
      { ...ahead, "cv.csv": cv },
    ]) {
      expect((await combineWith(files)).rows).toEqual(whole.rows);
      expect((await combineWith(files, { state: null })).rows).toEqual(whole.rows);
    }
  });

  test("as is one file in which the future's cutoffs are empty", async () => {
    const joined = file([...past, ...future.map((row) => ({ ...row, cutoff: null }))], FULL);
    expect((await combineWith(joined)).rows).toEqual(whole.rows);
  });
});

describe("with a history and a future for each model", () => {
  const own = (model, some, keys) => file(some, `${keys},${model}`).replace(`,${model}\n`, ",forecast\n");
  const files = (name) =>
    Object.fromEntries(
      ["A", "B"].flatMap((model) => [
        [name(model, "cv"), own(model, past.slice(0, 9), "unique_id,ds,cutoff,y")],
        [name(model, "future"), own(model, future.slice(0, 3), "unique_id,ds")],
      ]),
    );

  test.each([
    (model, part) => `${model}_${part}.csv`,
    (model, part) => `${part}/${model}.csv`,
    (model, part) => `${model}/${part}.csv`,
  ])("the files' names tell which belong together (%#)", async (name) => {
    const together = await combineWith(file([...past.slice(0, 9), ...future.slice(0, 3)], FULL));
    expect((await combineWith(files(name))).rows).toEqual(together.rows);
  });

  test("or the future is refused, since it would get the plain average", () =>
    expect(combineWith(files((model, part) => `${model}${part.length}.csv`))).rejects.toThrow(
      'none of "A6", "B6" has a history',
    ));
});

test("after windows, the future's origin is its first time", async () => {
  const files = { "cv.csv": file(past, "unique_id,ds,fold,y,A,B"), "next.csv": file(future, "unique_id,ds,A,B") };
  expect((await timingOf(files)).origin.slice(18)).toEqual([10, 10, 10, 11, 11, 11].map((i) => Date.parse(day(i))));
});

test.each(["cutoff", "fold"])("a last %s that covers the future's times is a round of its own", async (timing) => {
  const files = { "cv.csv": file(rows, `unique_id,ds,${timing},y,A,B`), "next.csv": file(future, "unique_id,ds,A,B") };
  const { rows: out } = await combineWith(files);
  expect(out.slice(24).map(({ ds, baseline }) => [ds, baseline])).toEqual(
    whole.rows.slice(18).map(({ ds, baseline }) => [ds, baseline]),
  );
});

test("a series that is new in the future starts where the others end", async () => {
  const next = file([{ unique_id: "new", ds: day(20), A: 1, B: 3 }], "unique_id,ds,A,B");
  expect((await combineWith({ "cv.csv": cv, "next.csv": next })).rows.at(-1)).toMatchObject({
    cutoff: day(10),
    baseline: 2,
  });
});

test("a file without cutoffs that covers the past is no future", () =>
  expect(
    combineWith({ "cv.csv": cv, "c.csv": file(past, "unique_id,ds,A,B").replace(",B", ",C") }, { align: "none" }),
  ).rejects.toThrow(/c.csv, row 2.*has no cutoff/));

test("a cutoff that only the future has can be left out", async () => {
  const files = { "past.csv": file(past, "unique_id,ds,y,A,B"), "next.csv": file(future, "unique_id,ds,cutoff,A,B") };
  expect((await asked(files)).answers).toEqual({ exclude: ["cutoff"] });
});

describe("outcomes of 0 at the end", () => {
  const single = (outcome, forecast = (_, value) => value, time = "date") =>
    table(`${time},actual,a,b`, 40, (i) => [
      time === "date" ? day(i) : "x",
      outcome(i),
      ...cells[i].slice(1).map((value) => forecast(i, value)),
    ]);
  const ending = (last) => (i) => (i < 34 ? cells[i][0] : last);

  test.each(["date", "note"])("are asked about, and then are the future (by %s)", async (time) => {
    const { settled, problems } = await asked(single(ending(0), undefined, time));
    expect(problems[0].column).toBe("actual");
    expect(settled.rows).toEqual((await combineWith(single(ending(null), undefined, time))).rows);
  });

  test("also in many series, newest first", async () => {
    const zeros = rows.map((row) => ({ ...row, y: row.y ?? 0 })).reverse();
    expect((await asked(file(zeros, FULL))).settled.rows).toEqual(whole.rows.toReversed());
  });

  test.each(
    Object.entries({
      "the experts expect them": single(ending(0), (i, value) => (i < 34 ? value : 1)),
      "they are common": single((i) => (i % 3 === 0 && i < 34 ? cells[i][0] : 0)),
      "empty outcomes follow": single((i) => (i < 38 ? ending(0)(i) : null)),
      "only one series has them": file(
        rows.map((row) => ({ ...row, y: row.y ?? (row.unique_id === "s1" ? 0 : 99) })),
        FULL,
      ),
    }),
  )("are real where %s", async (_, input) =>
    expect((await combineWith(input)).rows.some(({ actual }) => actual === 0)).toBe(true),
  );

  test("may be placeholders in a daily job", async () =>
    expect(
      (
        await combineWith(
          single((i) => (i < 38 ? cells[i][0] : 0)),
          { state: null },
        )
      ).rows[39].actual,
    ).toBe(0));
});
