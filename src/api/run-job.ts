import { SafehedgeError } from "../base/errors.ts";
import { withRemedy } from "../base/remedies.ts";
import { Outputs } from "../node/outputs.ts";
import { type Input, Tables } from "./input.ts";
import { allQuestions, type Rehearse, triedAlternatives } from "./questions.ts";

/** Up to this many bytes of input, a run for each alternative answer costs nobody's patience. */
const QUICK_BYTES = 4_000_000;

/** Runs a job, and leaves nothing of it open. `rehearsal` gives options under which it writes nothing. */
export async function runJob<Options extends object, Result>(
  input: Input,
  given: Options,
  rehearsal: (options: Options) => Options,
  job: (tables: Tables, options: Options, outputs: Outputs) => Promise<Result>,
): Promise<Result> {
  // The caller may change its object for the next job while this one runs.
  const options = { ...given };
  const tables = new Tables(input);
  const attempt = (chosen: Options): Promise<Result> =>
    Outputs.during(tables.paths, (outputs) => job(tables, chosen, outputs));
  const rehearse: Rehearse = (remedies) =>
    attempt(rehearsal(remedies.reduce(withRemedy, options))).then(
      () => [],
      (error) => (error instanceof SafehedgeError ? error.problems : Promise.reject(error)),
    );
  try {
    return await attempt(options);
  } catch (error) {
    if (!(error instanceof SafehedgeError) || error.code === "limit" || error.code === "alert") throw error;
    const problems = await allQuestions(error.problems, rehearse);
    const tried = tables.size <= QUICK_BYTES ? await triedAlternatives(problems, rehearse) : problems;
    throw new SafehedgeError(error.code, tried);
  } finally {
    tables.close();
  }
}
