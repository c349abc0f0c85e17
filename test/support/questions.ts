import { expect } from "vitest";
import { allQuestions } from "../../src/api/questions.ts";
import { SafehedgeError } from "../../src/base/errors.ts";
import { isReady, withRemedy } from "../../src/base/remedies.ts";
import { combineFiles } from "./tables.ts";

/** Combines files with the options of reading and of timing in one object, as remedies give them. */
export function combineWith(
  files,
  { block = undefined, delay = undefined, state = undefined, loss = undefined, ...layout } = {},
) {
  return combineFiles(files, { method: "mlpol", block, delay, state, loss, layout });
}

/**
 * The questions of a job that must be refused, and its result once the first remedy of each is followed. Every other
 * remedy that needs nothing from the user must work too.
 */
export async function asked(files, options = {}) {
  const run = (some) => combineWith(files, some);
  const problemsAfter = (remedies) =>
    run(remedies.reduce(withRemedy, options)).then(
      () => [],
      (error) => (error instanceof SafehedgeError ? error.problems : Promise.reject(error)),
    );
  const problems = await allQuestions(await problemsAfter([]), problemsAfter);
  expect(problems, "the job must be refused").not.toEqual([]);
  const { message } = new SafehedgeError("input", problems);
  expect(message).not.toMatch(/--[a-z]/);
  const ready = problems.map(({ remedies }) => remedies.filter(isReady));
  const firsts = ready.map(([first]) => first);
  expect(firsts, message).not.toContain(undefined);
  const last = ready.length - 1;
  for (const other of ready[last].slice(1)) await run(firsts.with(last, other).reduce(withRemedy, options));
  const answers = firsts.reduce(withRemedy, options);
  return { message, problems, answers, settled: await run(answers) };
}
