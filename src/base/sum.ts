/** A running sum that keeps what rounding drops, so that a huge term does not swallow the small ones around it. */
export class Sum {
  high = 0;
  low = 0;

  add(term: number): void {
    const total = this.high + term;
    const added = total - this.high;
    this.low += this.high - (total - added) + (term - added);
    this.high = total;
  }

  get value(): number {
    return this.high + this.low;
  }

  clear(): void {
    this.high = 0;
    this.low = 0;
  }
}
