import { SafehedgeError } from "../base/errors.ts";
import { counted } from "../base/text.ts";
import type { Alert } from "../engine/alerts.ts";
import { alertLines } from "../jobs/words.ts";

/** How a strict job ends when it has alerts. */
export class AlertError extends SafehedgeError {
  constructor(readonly alerts: readonly Alert[]) {
    super("alert", {
      option: "strict",
      cause: `stopped the run at ${counted(alerts.length, "alert")}, and nothing was written`,
      remedies: [{ advice: "To accept the input as it is", unset: ["strict"] }],
    });
    this.message = [...alertLines(alerts), this.message].join(" ");
  }
}
