import { type Problem, SafehedgeError } from "../base/errors.ts";
import type { Reply, Tell } from "./messages.ts";
import { type Tasks, tasks } from "./tasks.ts";

/** More news than this would only keep the page busy. */
const NEWS_EVERY_MS = 50;

function reply(message: Reply): void {
  postMessage(message);
}

function problemsOf(error: unknown): readonly Problem[] {
  if (error instanceof SafehedgeError) return error.problems;
  if (error instanceof DOMException && /^Not(Found|Readable)Error$/.test(error.name)) {
    const cause = "Cannot read what was chosen: it has changed since, or it is a folder";
    return [
      { cause, remedies: [{ advice: "Choose the files again" }, { advice: "For a folder, use the command line" }] },
    ];
  }
  console.error(error);
  return [{ cause: `This is a fault in safehedge; please report it. ${error}` }];
}

addEventListener("message", async ({ data: { task, input } }: MessageEvent<{ task: keyof Tasks; input: never }>) => {
  let told = -Infinity;
  const tell: Tell = (doing, share) => {
    if (performance.now() - told < NEWS_EVERY_MS) return;
    told = performance.now();
    reply({ doing, share });
  };
  try {
    reply({ result: await tasks[task](input, tell) });
  } catch (error) {
    reply({ problems: problemsOf(error) });
  }
});
