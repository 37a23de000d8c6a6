import path from "node:path";
import { Worker } from "node:worker_threads";

import { Refusal } from "@/lib/platform/errors/errors";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";

import type { Answer, Question, Task, TaskName } from "./tasks";

const IDLE_MS = 15_000;

// The web server and each of Next.js's bundles have their own copy of this module.
const shared = globalThis as { skillyardThread?: Thread };

/** Ends when it has been idle for a while, which gives back all the memory that its work took. */
class Thread {
  readonly #worker = new Worker(path.join(/* turbopackIgnore: true */ PACKAGE_ROOT, "dist/cli/thread.mjs"), {
    execArgv: [],
  });
  readonly #waiting = new Map<number, (answer: Answer) => void>();
  #lastId = 0;
  #idleTimer?: NodeJS.Timeout;

  constructor() {
    this.#worker
      .on("message", (answer: Answer) => this.#settle(answer))
      .on("error", (error) => this.#end(error))
      .on("exit", () => this.#end(new Error("The thread for large requests ended")));
  }

  ask(name: TaskName, args: unknown[]): Promise<Answer> {
    const question: Question = { id: ++this.#lastId, name, args };
    this.#worker.postMessage(question);
    this.#worker.ref();
    clearTimeout(this.#idleTimer);
    return new Promise((resolve) => this.#waiting.set(question.id, resolve));
  }

  #settle(answer: Answer): void {
    this.#waiting.get(answer.id)?.(answer);
    this.#waiting.delete(answer.id);
    if (this.#waiting.size > 0) return;
    this.#worker.unref();
    this.#idleTimer = setTimeout(() => this.#end(), IDLE_MS).unref();
  }

  #end(fault?: unknown): void {
    if (shared.skillyardThread === this) shared.skillyardThread = undefined;
    for (const [id, resolve] of this.#waiting) resolve({ id, fault });
    this.#waiting.clear();
    void this.#worker.terminate();
  }
}

export async function inThread<Name extends TaskName>(
  name: Name,
  ...args: Parameters<Task<Name>>
): Promise<Awaited<ReturnType<Task<Name>>>> {
  const answer = await (shared.skillyardThread ??= new Thread()).ask(name, args);
  if ("result" in answer) return answer.result as Awaited<ReturnType<Task<Name>>>;
  throw "refusal" in answer ? new Refusal(...answer.refusal) : answer.fault;
}
