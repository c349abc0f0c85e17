import { figure } from "../base/text.ts";

export type AlertKind =
  | "absurd-forecast"
  | "frozen-forecast"
  | "expert-vanished"
  | "expert-appeared"
  | "series-vanished"
  | "series-appeared"
  | "wild-outcome"
  | "revised-outcome"
  | "old-revision"
  | "near-floor"
  | "promise-restarted"
  | "learner-restarted";

/** Something that a person should look at before the forecasts are used. */
export interface Alert {
  readonly kind: AlertKind;
  readonly message: string;
  readonly expert?: string;
  readonly series?: string;
}

/** Further alerts of one kind are only counted. */
const MOST_OF_A_KIND = 100;

/** Collects alerts: one for each kind, series and expert, however often it is raised. */
export class Alerts {
  private readonly kinds = new Map<AlertKind, { kept: Map<string, { alert: Alert; times: number }>; more: number }>();

  /** `series` is empty where there is only one. The message is worded only if it is kept. */
  raise(kind: AlertKind, series: string, expert: string | undefined, word: () => string): void {
    const ofKind = this.kinds.get(kind) ?? { kept: new Map(), more: 0 };
    this.kinds.set(kind, ofKind);
    const key = JSON.stringify([series, expert]);
    const earlier = ofKind.kept.get(key);
    if (earlier) earlier.times++;
    else if (ofKind.kept.size === MOST_OF_A_KIND) ofKind.more++;
    else {
      const about = { ...(expert !== undefined && { expert }), ...(series !== "" && { series }) };
      ofKind.kept.set(key, { alert: { kind, message: word(), ...about }, times: 1 });
    }
  }

  /** Returns those raised so far, and forgets them. */
  take(): Alert[] {
    const all = [...this.kinds].flatMap(([kind, { kept, more }]): Alert[] => [
      ...[...kept.values()].map(({ alert, times }) =>
        times > 1 ? { ...alert, message: `${alert.message} This is the first of ${figure(times)} such cases.` } : alert,
      ),
      ...(more > 0 ? [{ kind, message: `Further cases of this kind: ${figure(more)}.` }] : []),
    ]);
    this.kinds.clear();
    return all;
  }
}
