import { SafehedgeError } from "../base/errors.ts";
import type { Reply, Tell } from "./messages.ts";
import { type Tasks, tasks } from "./tasks.ts";

/** More news than this would only keep the page busy. */
const NEWS_EVERY_MS = 50;

function reply(message: Reply): void {
  postMessage(message);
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
    if (!(error instanceof SafehedgeError)) console.error(error);
    reply({
      error:
        error instanceof SafehedgeError ? error.message : `This is a fault in safehedge; please report it. ${error}`,
    });
  }
});
