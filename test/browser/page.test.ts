import { readFileSync, rmSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, it } from "vitest";
import writeWorkbook from "write-excel-file/node";
import { combine } from "../../src/api/index.ts";
import { attack } from "../../src/index.ts";
import { blobSource } from "../../src/readers.ts";
import { EXAMPLE, HOSTILE, PHONE, panelCsv, sidewaysOverflow, useBrowser, useFolder, useServer } from "./harness.ts";

const { cli, path, read, write } = useFolder();
const server = useServer();
const open = useBrowser();

const button = (page, name) => page.getByRole("button", { name, exact: true });
const field = (page, name) => page.locator(`[name="${name}"]:visible`);
const idle = (page, id = "combine-status") => page.locator(`#${id}[data-state="idle"]`).waitFor({ state: "attached" });
const refusal = (page) => page.locator("#combine-status .error").innerText();

async function choose(files, options = {}) {
  const page = await open(server.address, options);
  await page.locator("#files").setInputFiles(files);
  await idle(page);
  return page;
}

async function run(page) {
  await idle(page);
  await button(page, "Run").click();
  await idle(page);
}

async function downloaded(page, what) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, `Download ${what}`).click()]);
  return readFileSync(await download.path(), "utf8");
}

/** JavaScript engines may round exp and log differently in the last digit, so numbers are compared to nine. */
function expectSameNumbers(ours: string, theirs: string) {
  const numbers = /-?\d+\.\d+(?:e[-+]\d+)?/g;
  expect(ours.replace(numbers, "#")).toBe(theirs.replace(numbers, "#"));
  const expected = (theirs.match(numbers) ?? []).map(Number);
  const gaps = (ours.match(numbers) ?? []).map(
    (text, i) => Math.abs(Number(text) - expected[i]) / (1 + Math.abs(expected[i])),
  );
  expect(gaps.filter((gap) => !(gap < 1e-9))).toEqual([]);
}

describe("combining", () => {
  it("gives the command line's forecasts, weights and summary for the example, by keyboard alone", async () => {
    const page = await open(server.address);
    const tabTo = async (id) => {
      for (let presses = 0; presses < 40 && (await page.locator(`#${id}:focus`).count()) === 0; presses++) {
        await page.keyboard.press("Tab");
      }
    };
    await tabTo("example");
    await page.keyboard.press("Enter");
    await idle(page);
    expect(await field(page, "time").locator(":checked").innerText()).toBe("date (recognised)");
    await tabTo("run");
    await page.keyboard.press("Enter");

    write("seattle.csv", readFileSync(EXAMPLE));
    const summary = cli("combine", "seattle.csv", "--out", "out.csv", "--weights", "weights.csv", "--json");
    expect(cli("combine", "seattle.csv")).toContain(await page.locator(".verdict").innerText());
    expectSameNumbers(await downloaded(page, "forecasts"), read("out.csv"));
    expectSameNumbers(await downloaded(page, "weights"), read("weights.csv"));
    expectSameNumbers(await downloaded(page, "summary"), summary);
  });

  it("runs again with other settings, and saves a report whose command repeats the result", async () => {
    const page = await choose(write("seattle.csv", readFileSync(EXAMPLE)));
    await run(page);
    await page.getByLabel("trend", { exact: true }).uncheck();
    await field(page, "method").selectOption("mlpol");
    await field(page, "budget").fill("0.25");
    await page.locator("#stale").waitFor();
    await run(page);
    expect(await page.locator("#stale").isHidden()).toBe(true);

    const saved = await open(pathToFileURL(write("saved.html", await downloaded(page, "report"))).href);
    const command = await saved.locator("pre").innerText();
    expect(command).toBe(
      "safehedge combine seattle.csv --exclude trend --method mlpol --budget 0.25 --report report.html",
    );
    expect(cli(...command.split(" ").slice(1), "--out", "out.csv")).toContain(await saved.locator("h1").innerText());
    expectSameNumbers(await downloaded(page, "forecasts"), read("out.csv"));
  });

  const columns = { actual: [1.5, 2.5, 2, 4], a: [1, 2, 3, 4], é: [2, 2.5, 1, 3] };
  const rows = [
    Object.keys(columns),
    ...columns.actual.map((_, row) => Object.values(columns).map((cells) => cells[row])),
  ];
  const csv = rows.join("\n");
  it.each([
    ["table.csv.gz", () => gzipSync(csv)],
    ["unicode.txt", () => Buffer.from(`\ufeff${csv.replaceAll(",", "\t")}`, "utf16le")],
    ["table.xlsx", () => writeWorkbook(rows).toBuffer()],
    [
      "table.parquet",
      () =>
        Buffer.from(
          parquetWriteBuffer({
            columnData: Object.entries(columns).map(([name, data]) => ({ name, data, type: "DOUBLE" })),
          }),
        ),
    ],
  ])("reads %s as the command line does", async (name, content) => {
    const page = await choose(write(name, await content()));
    await run(page);
    expectSameNumbers(await downloaded(page, "forecasts"), cli("combine", name, "--out", "-"));
  });

  it("takes a dropped file", async () => {
    const page = await open(server.address);
    const dataTransfer = await page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "dropped.csv"));
      return transfer;
    }, csv);
    await page.locator("#drop").dispatchEvent("drop", { dataTransfer });
    await run(page);
    expect(await page.locator(".eyebrow").innerText()).toContain("dropped.csv");
  });

  it.each([
    ["a cell that is no number", "actual,a,b\n1,2,3\n2,12o.5,3\n3,1,1\n4,1,1\n"],
    ["no column of outcomes", "sold,a,b\n1,2,3\n"],
    ["an empty file", ""],
  ])("refuses %s for the command line's cause, and names no flag", async (_, text) => {
    const page = await choose(write("bad.csv", text));
    const [{ cause }] = (await combine(await blobSource(new Blob([text]), "bad.csv")).catch((error) => error)).problems;
    expect(await refusal(page)).toContain(cause);
    expect(await refusal(page)).not.toContain("--");
  });

  it("marks the field that a refusal names, and goes on once it is filled in", async () => {
    const page = await choose(write("sales.csv", "sold,a,b\n1.5,2.5,3.1\n2.5,2.2,3.3\n"));
    expect(await page.locator(".remedy").allInnerTexts()).toContainEqual(expect.stringContaining("--actual"));
    await field(page, "actual").selectOption("sold");
    await run(page);
    expect(await page.locator(".verdict").innerText()).toContain("2 forecasts");
  });

  it("offers a question's answers as buttons, also for an option without a field", async () => {
    const rows = Array.from(
      { length: 40 },
      (_, t) => `${t},${t < 28 ? 100 + ((t * 7) % 11) : 0},${99 + ((t * 5) % 13)},${103 + (t % 6)}`,
    );
    const page = await choose(write("zeros.csv", ["time,actual,a,b", ...rows].join("\n")));
    expect(await refusal(page)).not.toContain("--");
    await page.getByRole("button", { name: "not known yet" }).click();
    await run(page);
    expect(await page.locator(".verdict").innerText()).toContain("28 forecasts");
    expect(await page.locator(".origin").innerText()).toContain("--final-zeros unknown");
    await page.getByRole("button", { name: "Take back" }).click();
    await page.getByRole("button", { name: "not known yet" }).waitFor();
  });

  it("says so when the chosen file is gone", async () => {
    const page = await choose(write("gone.csv", csv));
    rmSync(path("gone.csv"));
    await run(page);
    expect(await refusal(page)).toContain("Choose the files again");
  });

  it("tells series apart by two columns", async () => {
    const lines = ["n,s,1", "n,t,1", "m,s,1", "n,s,2", "n,t,2", "m,s,2"].map((keys, i) => `${keys},${i}.5,1.1,2.7`);
    const page = await choose(write("keys.csv", ["wing,shelf,time,actual,a,b", ...lines].join("\n")));
    await field(page, "series").selectOption({ label: "wing" });
    await field(page, "series").selectOption({ label: "wing and shelf" });
    await run(page);
    expect(await page.locator(".overview tbody tr").count()).toBe(3);
  });

  it("shows progress, can be cancelled, and works afterwards", async () => {
    const page = await choose(write("long.csv", panelCsv(["x"], 600_000)));
    await button(page, "Run").click();
    await page.getByText(/combining: [\d,]+ rounds/).waitFor();
    await button(page, "Cancel").click();
    expect(await refusal(page)).toBe("Cancelled.");
    expect(await page.locator("#result").isHidden()).toBe(true);
    await page.locator("#files").setInputFiles(EXAMPLE);
    await run(page);
    expect(await page.locator(".verdict").innerText()).toContain("1,095 forecasts");
  });

  it("keeps names as text, on a phone in the dark", async () => {
    const file = write("names.csv", panelCsv([HOSTILE, "__proto__"], 20, [HOSTILE, "__proto__"]));
    const page = await choose(file, { ...PHONE, colorScheme: "dark" });
    await run(page);
    expect(await page.locator("#experts label").allInnerTexts()).toEqual([HOSTILE, "__proto__"]);
    expect(await sidewaysOverflow(page)).toBe(0);
    write("saved.html", await downloaded(page, "report"));
    const saved = await open(pathToFileURL(path("saved.html")).href, { javaScriptEnabled: false });
    for (const shown of [page, saved]) {
      expect(await shown.locator("img").count()).toBe(0);
      expect(await shown.locator(".overview tbody th").allInnerTexts()).toContain(HOSTILE);
    }
  });
});

describe("the lab", () => {
  async function openLab(options = {}) {
    const page = await open(`${server.address}#lab`, options);
    await idle(page, "lab-status");
    return page;
  }
  const regrets = (page) => page.locator("#duel tbody td").allInnerTexts();

  it("shows exponential weights falling through the floor while the others hold, and the trade-off", async () => {
    const page = await openLab(PHONE);
    expect(await page.locator("#duel .promise li").allInnerTexts()).toEqual([
      "Exponential weights fell behind the average by 29.43, through the floor.",
      expect.stringMatching(/^Phased Aggression held/),
      expect.stringMatching(/^The net held/),
    ]);
    await page.locator("#trade-off svg").getByText("impossible for any method").waitFor();
    expect(await sidewaysOverflow(page)).toBe(0);
  });

  it("lets an adversary force what it does in the library", async () => {
    const page = await openLab();
    await field(page, "sequence").selectOption("lure");
    await idle(page, "lab-status");
    const [{ peak }] = attack({ method: "ew", adversaries: ["lure"] });
    expect(Number((await regrets(page))[0])).toBeCloseTo(peak.average, 2);
  });

  it("plays a drawing made by pointer or by keyboard", async () => {
    const page = await openLab();
    const seen = [await regrets(page)];
    await page
      .locator("#pad")
      .dragTo(page.locator("#pad"), { sourcePosition: { x: 9, y: 80 }, targetPosition: { x: 600, y: 9 } });
    await idle(page, "lab-status");
    seen.push(await regrets(page));
    await page.locator("#pad").press("ArrowDown");
    await idle(page, "lab-status");
    seen.push(await regrets(page));
    expect(new Set(seen.map(String)).size).toBe(3);
    expect(await field(page, "sequence").inputValue()).toBe("Your drawing");
  });
});
