/** Long enough to hold a large setting, and short enough to follow a change within a few years of days. */
const MEMORY = 0.999;
/** Slopes have no units and are about 1 in size, so a first one much smaller than that is no evidence. */
const LEAST_VARIANCE = 0.1;

/**
 * One learned number, starting at 0. It is the evidence against 0, in standard errors of the summed slopes, times a
 * step: dual averaging with AdaGrad's rate. It is its own state tree.
 */
export class Dial {
  private slopes = 0;
  private squares = 0;
  private batch = 0;
  private clock = -1;

  /** The setting, in steps. */
  get turns(): number {
    // The rows of a batch often err together, so its sum counts towards the noise beside each row.
    return -this.slopes / Math.sqrt(LEAST_VARIANCE + this.squares + this.batch * this.batch);
  }

  /** `slope` is the loss's derivative in the setting. */
  learn(slope: number, clock: number): void {
    if (clock !== this.clock) {
      this.slopes *= MEMORY;
      this.squares = MEMORY * (this.squares + this.batch * this.batch);
      this.batch = 0;
      this.clock = clock;
    }
    this.slopes += slope;
    this.squares += slope * slope;
    this.batch += slope;
  }
}
