import { percent } from "../../base/text.ts";
import { KNOTS } from "./drawing.ts";

const KEY_STEP = 0.1;
/** Arrow keys as steps along the line, and up it. */
const KEYS = new Map([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowUp", [0, 1]],
  ["ArrowDown", [0, -1]],
]);

function clamped(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

/** A box to draw a line in, by pointer or by keyboard. The line starts level, as the experts do. */
export class Pad {
  private line: number[] = [];
  private cursor = 1;

  constructor(
    private readonly box: HTMLElement,
    drawn: () => void,
  ) {
    box.addEventListener("pointerdown", (event) => {
      box.setPointerCapture(event.pointerId);
      this.trace(event, true);
    });
    box.addEventListener("pointermove", (event) => box.hasPointerCapture(event.pointerId) && this.trace(event, false));
    box.addEventListener("lostpointercapture", drawn);
    box.addEventListener("keydown", (event) => this.press(event));
    box.addEventListener("keyup", ({ key }) => KEYS.get(key)?.[1] && drawn());
  }

  get heights(): readonly number[] {
    return this.line;
  }

  set heights(heights: readonly number[]) {
    this.line = [...heights];
    this.paint();
  }

  /** A quick stroke skips knots, so those between are filled in. */
  private trace({ clientX, clientY }: PointerEvent, begins: boolean): void {
    const { left, top, width, height } = this.box.getBoundingClientRect();
    const knot = clamped(Math.round(((clientX - left) / width) * (KNOTS - 1)), 1, KNOTS - 1);
    const value = clamped(1 - (2 * (clientY - top)) / height, -1, 1);
    const { line, cursor } = this;
    for (let between = Math.min(knot, cursor) + 1; !begins && between < Math.max(knot, cursor); between++) {
      line[between] = line[cursor] + ((value - line[cursor]) * (between - cursor)) / (knot - cursor);
    }
    line[knot] = value;
    this.cursor = knot;
    this.paint();
  }

  /** Up and down move the line from the cursor on, so that a few presses make a shape. */
  private press(event: KeyboardEvent): void {
    const [along, up] = KEYS.get(event.key) ?? [0, 0];
    if (along === 0 && up === 0) return;
    event.preventDefault();
    this.cursor = clamped(this.cursor + along, 1, KNOTS - 1);
    this.heights = this.line.map((height, knot) =>
      knot < this.cursor ? height : clamped(height + up * KEY_STEP, -1, 1),
    );
  }

  private paint(): void {
    const { box, line, cursor } = this;
    const points = line.map((height, knot) => `${knot / (KNOTS - 1)},${-height}`);
    box.querySelector(".drawn")?.setAttribute("d", `M${points.join("L")}`);
    box.querySelector(".cursor")?.setAttribute("d", `M${cursor / (KNOTS - 1)},-1V1`);
    const side = `${line[cursor] < 0 ? "B" : "A"} ahead by ${percent(Math.abs(line[cursor]), 0)} of the most`;
    box.ariaValueNow = String(Math.round(50 + 50 * line[cursor]));
    box.ariaValueText = `${side}, after ${percent(cursor / (KNOTS - 1), 0)} of the rounds`;
  }
}
