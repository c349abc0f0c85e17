import { type Problem, type Remedy, SafehedgeError } from "../base/errors.ts";
import { isReady, withRemedy } from "../base/remedies.ts";

/** Each costs a run of the job. */
const MOST_REHEARSALS = 8;

/** The likeliest remedy of each problem, if all have one that needs no more from the user. */
function likeliest(problems: readonly Problem[]): Remedy[] | undefined {
  const remedies = problems.flatMap(({ remedies = [] }) => remedies.find(isReady) ?? []);
  return remedies.length === problems.length ? remedies : undefined;
}

/**
 * One question often hides the next: the timing is judged only once the columns are known. So a job that was refused
 * is rehearsed with the likeliest answers, and the refusal gains whatever else that meets.
 */
export async function withAllQuestions<T extends object>(
  error: unknown,
  options: T,
  rehearse: (options: T) => Promise<unknown>,
): Promise<unknown> {
  if (!(error instanceof SafehedgeError) || error.code === "limit") return error;
  const problems = [...error.problems];
  for (let count = 0; count < MOST_REHEARSALS; count++) {
    const remedies = likeliest(problems);
    if (!remedies) break;
    const further = await rehearse(remedies.reduce(withRemedy, options)).then(
      () => [],
      (next) => (next instanceof SafehedgeError ? next.problems : Promise.reject(next)),
    );
    const fresh = further.filter(
      ({ place, cause }) => !problems.some((one) => one.place === place && one.cause === cause),
    );
    if (fresh.length === 0) break;
    problems.push(...fresh);
  }
  return problems.length === error.problems.length ? error : new SafehedgeError(error.code, problems);
}
