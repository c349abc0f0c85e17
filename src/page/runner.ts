import type { Problem } from "../base/errors.ts";
import { surface } from "./dom.ts";
import type { Reply } from "./messages.ts";
import { type Fields, problemView } from "./refusal.ts";
import type { Tasks } from "./tasks.ts";

type Input<Task extends keyof Tasks> = Parameters<Tasks[Task]>[0];
type Result<Task extends keyof Tasks> = Awaited<ReturnType<Tasks[Task]>>;

/** Runs one task at a time in a worker, and shows its progress, a button to cancel it, and any refusal. */
export class Runner {
  private worker: Worker | undefined;
  private settle: ((result: unknown) => void) | undefined;
  private readonly bar = surface.element("progress", { "aria-label": "Progress" });
  private readonly doing = surface.element("span");
  private readonly notice = surface.element("div", { class: "error", role: "alert" });
  private readonly busy: HTMLElement;

  constructor(
    private readonly place: HTMLElement,
    private readonly fields?: Fields,
  ) {
    const cancel = surface.element("button", { type: "button" }, "Cancel");
    cancel.addEventListener("click", () => {
      this.stop();
      this.refuse([{ cause: "Cancelled" }]);
    });
    this.busy = surface.element("div", { class: "actions busy idle" }, cancel, this.bar, this.doing);
    place.append(this.notice, this.busy);
  }

  /** Resolves to nothing if the task is refused, cancelled, or overtaken by the next. */
  run<Task extends keyof Tasks>(task: Task, input: Input<Task>): Promise<Result<Task> | undefined> {
    this.stop();
    this.refuse([]);
    this.show("Starting");
    this.worker ??= this.start();
    this.worker.postMessage({ task, input });
    return new Promise((resolve) => {
      this.settle = resolve as (result: unknown) => void;
    });
  }

  refuse(problems: readonly Problem[]): void {
    this.fields?.mark(problems);
    this.notice.replaceChildren(...problems.map((problem) => problemView(problem, this.fields)));
    if (problems.length > 0) this.notice.scrollIntoView({ block: "nearest" });
  }

  private start(): Worker {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.addEventListener("message", ({ data }: MessageEvent<Reply>) => {
      if (worker !== this.worker) return;
      if ("doing" in data) return this.show(data.doing, data.share);
      if ("problems" in data) this.refuse(data.problems);
      this.finish("result" in data ? data.result : undefined);
    });
    worker.addEventListener("error", () => {
      this.stop();
      this.refuse([
        { cause: "The page could not start computing. Check that its server is still running, and reload it" },
      ]);
    });
    return worker;
  }

  /** A busy worker cannot listen, so it is ended. */
  private stop(): void {
    if (!this.settle) return;
    this.worker?.terminate();
    this.worker = undefined;
    this.finish(undefined);
  }

  private finish(result: unknown): void {
    this.busy.classList.add("idle");
    this.place.dataset.state = "idle";
    this.settle?.(result);
    this.settle = undefined;
  }

  private show(doing: string, share?: number): void {
    this.busy.classList.remove("idle");
    this.place.dataset.state = "busy";
    this.doing.textContent = doing;
    if (share === undefined) this.bar.removeAttribute("value");
    else this.bar.value = share;
  }
}
