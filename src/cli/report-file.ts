import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseHTML } from "linkedom";
import { Contest } from "../analysis/compare/contest.ts";
import type { AllocationSummary } from "../jobs/allocate.ts";
import { combine } from "../jobs/combine.ts";
import type { CompareJob, CompareSummary } from "../jobs/compare.ts";
import { Recording } from "../jobs/history/recorder.ts";
import type { Summary } from "../jobs/summary.ts";
import type { Output } from "../node/outputs.ts";
import { allocateReport } from "../report/allocate-report.ts";
import { combineReport } from "../report/combine-report.ts";
import { commandLine } from "../report/command.ts";
import { compareReport, featuredMethod } from "../report/compare-report.ts";
import { ASSETS_FILE, reportHtml } from "../report/html.ts";
import type { Report } from "../report/report.ts";
import { PAGE_FOLDER } from "./page-folder.ts";

/** The file behind `--report`: it watches the job, and is then given its result. */
export class ReportFile {
  private readonly recording = new Recording();
  private readonly command = commandLine(process.argv.slice(2));
  readonly watch = this.recording.watch;

  constructor(private readonly output: Output) {}

  combined(summary: Summary): void {
    this.write(combineReport(summary, this.recording, this.command));
  }

  allocated(summary: AllocationSummary): void {
    this.write(allocateReport(summary, this.recording.parts[0], this.command));
  }

  /** A comparison keeps no history, so one method is run again for its charts. */
  async compared(summary: CompareSummary, { dataset, options }: CompareJob): Promise<void> {
    const [trial] = new Contest(summary.shape, options).trials.filter(({ name }) => name === featuredMethod(summary));
    const featured = await combine({ dataset, options: trial.options, watch: this.watch });
    this.write(compareReport(summary, combineReport(featured, this.recording, this.command)));
  }

  private write(report: Report): void {
    const assets = JSON.parse(readFileSync(join(PAGE_FOLDER, ASSETS_FILE), "utf8"));
    this.output.begin()(reportHtml(report, assets, parseHTML("<!doctype html><html></html>").document));
  }
}
