// One question often hides the next: the timing is judged only once the columns are known. So that asking is one step,
// a job that was refused is rehearsed with the answers.
import type { Problem, Remedy } from "../base/errors.ts";
import { answersTo } from "../base/remedies.ts";

/** Runs the job with these remedies and without writing, and returns the problems that it meets. */
export type Rehearse = (remedies: readonly Remedy[]) => Promise<readonly Problem[]>;

const MOST_REHEARSALS = 8;

/** The problems, and those that their likeliest remedies lead to. */
export async function allQuestions(first: readonly Problem[], rehearse: Rehearse): Promise<Problem[]> {
  const problems = [...first];
  const isNew = ({ place, cause }: Problem): boolean =>
    !problems.some((one) => one.place === place && one.cause === cause);
  for (let count = 0; count < MOST_REHEARSALS; count++) {
    const [likeliest] = answersTo(problems);
    const further = likeliest ? (await rehearse(likeliest)).filter(isNew) : [];
    if (further.length === 0) break;
    problems.push(...further);
  }
  return problems;
}

/** The problems, in which an alternative that would be refused in turn is no longer given as ready. */
export async function triedAlternatives(problems: readonly Problem[], rehearse: Rehearse): Promise<Problem[]> {
  const [likeliest, ...others] = answersTo(problems);
  const failed: Remedy[] = [];
  for (const answer of others)
    if ((await rehearse(answer)).length > 0) failed.push(...answer.filter((remedy) => !likeliest.includes(remedy)));
  return problems.map((problem) =>
    problem.remedies
      ? { ...problem, remedies: problem.remedies.flatMap((one) => (failed.includes(one) ? asChoice(one) : one)) }
      : problem,
  );
}

function asChoice({ advice, set = {} }: Remedy): Remedy[] {
  const [option, value] = Object.entries(set)[0] ?? [];
  if (option === undefined) return [];
  return [{ advice, choose: { option, among: typeof value === "string" ? [value] : undefined } }];
}
