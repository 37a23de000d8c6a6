// The thread that `inThread` starts.

import { parentPort } from "node:worker_threads";

import { Refusal } from "@/lib/platform/errors/errors";

import { type Answer, type Question, TASKS } from "./internal/tasks";

async function answer({ id, name, args }: Question): Promise<Answer> {
  try {
    const task = (await TASKS[name]()) as (...args: unknown[]) => unknown;
    return { id, result: await task(...args) };
  } catch (error) {
    // Only the built-in kinds of error keep their fields on the way.
    return error instanceof Refusal
      ? { id, refusal: [error.code, error.reason, error.fields] }
      : { id, fault: error };
  }
}

parentPort!.on(
  "message",
  (question: Question) => void answer(question).then((made) => parentPort!.postMessage(made)),
);
