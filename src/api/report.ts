import { parseHTML } from "linkedom";
import { Contest } from "../analysis/compare/contest.ts";
import type { AllocationSummary } from "../jobs/allocate.ts";
import { combine } from "../jobs/combine.ts";
import type { CompareJob, CompareSummary } from "../jobs/compare.ts";
import { Recording } from "../jobs/history/recorder.ts";
import type { Summary } from "../jobs/summary.ts";
import type { Draft } from "../node/draft.ts";
import { readPageFile } from "../node/page-folder.ts";
import { allocateReport } from "../report/allocate-report.ts";
import { combineReport } from "../report/combine-report.ts";
import { compareReport, featuredMethod } from "../report/compare-report.ts";
import { ASSETS_FILE, reportHtml } from "../report/html.ts";
import type { Report } from "../report/report.ts";

/** Makes a job's report: it watches the job, and is then given its result. */
export class Reporter {
  private readonly recording = new Recording();
  readonly watch = this.recording.watch;
  /** The report, if it has no file. */
  html: string | undefined;

  constructor(private readonly draft: Draft | undefined) {}

  combined(summary: Summary, command: string): void {
    this.write(combineReport(summary, this.recording, command));
  }

  allocated(summary: AllocationSummary, command: string): void {
    this.write(allocateReport(summary, this.recording.parts[0], command));
  }

  /** A comparison keeps no history, so one method is run again for its charts. */
  async compared(summary: CompareSummary, { dataset, options }: CompareJob, command: string): Promise<void> {
    const [trial] = new Contest(summary.shape, options).trials.filter(({ name }) => name === featuredMethod(summary));
    const featured = await combine({ dataset, options: trial.options, watch: this.watch });
    this.write(compareReport(summary, combineReport(featured, this.recording, command)));
  }

  private write(report: Report): void {
    const { document } = parseHTML("<!doctype html><html></html>");
    const html = reportHtml(report, JSON.parse(readPageFile(ASSETS_FILE)), document);
    if (this.draft) this.draft.begin()(html);
    else this.html = html;
  }
}
