// The model's thread. It converts a model and ends, or answers each text that it is sent with a vector.

import { parentPort, workerData } from "node:worker_threads";

import { convertModel, loadEncoder } from "./internal/encoder";

export type ThreadTask = { convert: string } | { folder: string; runtime: string };

const task = workerData as ThreadTask;
if ("convert" in task) convertModel(task.convert);
else {
  const encode = await loadEncoder(task.folder, task.runtime);
  // A failure ends the thread, which is how its owner hears of it.
  parentPort!.on(
    "message",
    (text: string) => void encode(text).then((vector) => parentPort!.postMessage(vector)),
  );
}
