/** The usual step between rounds, and the step beyond which a chart should show a pause, such as an off season. */
export function spacingOf(steps: readonly number[], span: number): { usual: number; pause: number } {
  const ordered = steps.filter((step) => step > 0).sort((a, b) => a - b);
  const usual = ordered[ordered.length >> 1] ?? 1;
  return { usual, pause: Math.max(6 * usual, span / 25) };
}
