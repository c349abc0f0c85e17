import { SafehedgeError } from "../base/errors.ts";
import type { Reply, Tell } from "./messages.ts";
import { type Tasks, tasks } from "./tasks.ts";

/** More news than this would only keep the page busy. */
const NEWS_EVERY_MS = 50;

function reply(message: Reply): void {
  postMessage(message);
}

function messageOf(error: unknown): string {
  if (error instanceof SafehedgeError) return error.message;
  if (error instanceof DOMException && /^Not(Found|Readable)Error$/.test(error.name)) {
    return "Cannot read what was chosen: it has changed since, or it is a folder. Choose the files again. For a hub's folder, use the command line.";
  }
  console.error(error);
  return `This is a fault in safehedge; please report it. ${error}`;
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
    reply({ error: messageOf(error) });
  }
});
