import { Sum } from "../base/sum.ts";
import type { Exposure, Target } from "./loss.ts";

/** An exposure that depends on the pending forecasts only through one or two sums. */
export interface StepCost {
  /** The first term of the step from the baseline to this forecast. */
  size(target: Target, forecast: Float64Array): number;
  /** The second term, for losses whose cost grows with the baseline's own. */
  extra?(target: Target, forecast: Float64Array, size: number): number;
  /** The exposure, given both sums; left out, it is the first sum. The budget may be infinite. */
  bound?(sizes: number, extras: number, worst: number, budget: number): number;
}

export class SummedExposure implements Exposure {
  readonly state = { pending: 0, sizes: new Sum(), extras: new Sum() };

  constructor(private readonly cost: StepCost) {}

  book(target: Target, forecast: Float64Array): void {
    this.state.pending++;
    this.add(target, forecast, 1);
  }

  release(target: Target, forecast: Float64Array): void {
    const { state } = this;
    state.pending--;
    if (state.pending > 0) this.add(target, forecast, -1);
    else {
      state.sizes.clear();
      state.extras.clear();
    }
  }

  total(worst: number, budget: number): number {
    const { pending, sizes, extras } = this.state;
    return pending === 0 ? 0 : this.bound(sizes.value, extras.value, worst, budget);
  }

  totalWith(target: Target, forecast: Float64Array, worst: number, budget: number): number {
    const size = this.cost.size(target, forecast);
    const extra = this.cost.extra?.(target, forecast, size) ?? 0;
    return this.bound(this.state.sizes.value + size, this.state.extras.value + extra, worst, budget);
  }

  alone(target: Target, forecast: Float64Array, worst: number): number {
    const size = this.cost.size(target, forecast);
    return this.bound(size, this.cost.extra?.(target, forecast, size) ?? 0, worst, Infinity);
  }

  private add(target: Target, forecast: Float64Array, sign: number): void {
    const size = this.cost.size(target, forecast);
    this.state.sizes.add(sign * size);
    if (this.cost.extra) this.state.extras.add(sign * this.cost.extra(target, forecast, size));
  }

  private bound(sizes: number, extras: number, worst: number, budget: number): number {
    return this.cost.bound?.(sizes, extras, worst, budget) ?? sizes;
  }
}
