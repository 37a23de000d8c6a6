import os from "node:os";

import { expect, onTestFinished, test, vi } from "vitest";

import { LIMITS } from "@/lib/platform/limits";
import { jailed, python } from "@/lib/testing/sandbox";

import * as forkServer from "../jail/fork-server";
import * as jailPlan from "../jail/jail-plan";

const PROGRAM = `
import concurrent.futures, json, multiprocessing, subprocess, time
from multiprocessing import shared_memory

def add(total, lock, queue, notes):
    for _ in range(200):
        with lock:
            total.value += 1
    notes.append("added")
    queue.put("done")

def square(number):
    return number * number

def ask(key):
    import skillyard
    return skillyard.state.get(key)

def use(method):
    context = multiprocessing.get_context(method)
    total, lock, queue = context.Value("i", 0, lock=False), context.Lock(), context.Queue()
    with context.Manager() as manager:
        notes = manager.list()
        workers = [context.Process(target=add, args=(total, lock, queue, notes)) for _ in range(2)]
        for worker in workers: worker.start()
        said = [queue.get() for _ in workers] + list(notes)
        for worker in workers: worker.join()
    with concurrent.futures.ProcessPoolExecutor(1, context) as executor:
        return [total.value, *said, executor.submit(square, 3).result()]

def main(request):
    results = {}
    for method in ["fork", "forkserver"]:
        with multiprocessing.get_context(method).Pool(2) as pool:
            results[method] = use(method) + ["".join(pool.map(ask, "abcdefgh"))]
    memory = shared_memory.SharedMemory(create=True, size=1)
    memory.buf[0] = 7
    attached = shared_memory.SharedMemory(memory.name)
    results["memory"] = attached.buf[0]
    memory.unlink()
    results["child"] = json.loads(subprocess.check_output(["python3", __file__]))
    return results

if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print(pool.map(square, [4]))
`;

test("multiprocessing works with each start method, in a started Python too, and workers reach the broker", async () => {
  const call = async (_name: string, args: any) => args.key.toUpperCase();
  const used = [400, "done", "done", "added", "added", 9, "ABCDEFGH"];
  expect(await jailed("a.py", PROGRAM, { maySpawn: true, call })).toEqual({
    value: { fork: used, forkserver: used, memory: 7, child: [16] },
    log: "",
  });
});

test("without process.spawn, locks and thread pools work, and processes don't", async () => {
  const code = python(
    "import multiprocessing.pool",
    "with multiprocessing.Lock(): print(multiprocessing.pool.ThreadPool(1).map(abs, [-1]))",
    "multiprocessing.Pool(1)",
  );
  expect(await jailed("a.py", code)).toMatchObject({ log: "[1]\n", failure: { code: "permission_denied" } });
});

test("a Pool ends a busy worker on a kernel that lets a skill send no signal", async () => {
  const { planJail } = jailPlan;
  const spy = vi.spyOn(jailPlan, "planJail").mockImplementation((policy) => planJail(policy, 1));
  onTestFinished(() => spy.mockRestore());
  const code = python(
    "import multiprocessing",
    "for method in ['fork', 'spawn']:",
    "    with multiprocessing.get_context(method).Pool(2) as pool:",
    "        pool.apply_async(time.sleep, [600])",
    "        print(pool.apply(abs, [-1]))",
    "os.kill(os.getpid(), 0)",
  );
  expect(await jailed("a.py", code, { maySpawn: true })).toMatchObject({
    log: "1\n1\n",
    failure: { code: "permission_denied" },
  });
});

test("memory that forked processes share counts once, and their own memory adds up", async () => {
  const run = (before: number, after: number) =>
    jailed(
      "a.py",
      python(
        `shared = b"x" * ${before} * 2**20`,
        "for _ in range(3):",
        "    if not os.fork():",
        `        own = b"x" * ${after} * 2**20`,
        `        time.sleep(${after > 0 ? 50 : 0.4})`,
        "        os._exit(0)",
        "return [os.wait()[1] for _ in range(3)]",
      ),
      { maySpawn: true, executor: { memoryMb: 100 } },
    );
  expect((await run(40, 0)).value).toEqual([0, 0, 0]);
  expect((await run(0, 40)).failure.code).toBe("memory_limit");
});

test.skipIf(os.availableParallelism() < 2)("a run that starts programs sees only some cores", async () => {
  const { runCores } = LIMITS;
  Object.assign(LIMITS, { runCores: 1 });
  onTestFinished(() => void Object.assign(LIMITS, { runCores }));
  const cores = async () =>
    (await jailed("a.py", python("return list(os.sched_getaffinity(0))"), { maySpawn: true })).value;
  const first = await cores();
  vi.spyOn(forkServer, "forkJailed").mockResolvedValueOnce(null);
  const second = await cores();
  expect([first.length, second.length]).toEqual([1, 1]);
  expect(first).not.toEqual(second);
});
