import { setImmediate as nextTurn } from "node:timers/promises";
import type { SingleBar } from "cli-progress";
import { figure } from "../base/text.ts";

/** Quick jobs show nothing. */
const QUIET_MS = 700;

/** A progress bar on standard error, shown only on a terminal and only once a job has run for a while. */
export class Progress {
  private readonly started = Date.now();
  private bar: SingleBar | undefined;

  /** `share` is from 0 to 1. Awaiting it also lets Ctrl-C through during long computations. */
  async update(stage: string, share: number, rounds: number): Promise<void> {
    if (Date.now() - this.started < QUIET_MS) return;
    await nextTurn();
    if (!process.stderr.isTTY) return;
    const payload = { stage, rounds: figure(rounds) };
    if (!this.bar) {
      const { SingleBar } = (await import("cli-progress")).default;
      this.bar = new SingleBar({
        format: "{stage} [{bar}] {percentage}% {rounds} rounds",
        clearOnComplete: true,
        linewrap: true,
      });
      this.bar.start(1, 0, payload);
    }
    this.bar.update(Math.min(share, 0.99), payload);
  }

  stop(): void {
    this.bar?.stop();
  }
}
