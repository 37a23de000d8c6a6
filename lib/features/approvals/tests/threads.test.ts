// Threads make their calls in another order each time that a run starts.

import { expect, test } from "vitest";

import { askedAbout, startBank } from "@/lib/testing/bank";
import { withDatabase } from "@/lib/testing/database";
import { approveAndRun } from "@/lib/testing/runs";

withDatabase("file");

const WAYS = {
  pool: `with concurrent.futures.ThreadPoolExecutor() as pool: list(pool.map(job, "abc"))`,
  threads: `threads = [threading.Thread(target=job, args=(word,)) for word in "abc"]
for thread in threads: thread.start()
for thread in threads: thread.join()`,
  queue: `words = queue.Queue()
def take(number):
    while True:
        time.sleep(random.random() / 20)
        word = words.get()
        try: job(word, title=word)
        finally: words.task_done()
for word in "abc": words.put(word)
for number in range(3): threading.Thread(target=take, args=(number,), daemon=True).start()
words.join()`,
};

const ticketsBy = (way: keyof typeof WAYS) => `import concurrent.futures, queue, random, threading
def job(word, **fields):
    ref = str(uuid.uuid4())
    time.sleep(random.random() / 20)
    ticket = post("/tickets", {"ref": ref, "priority": 1, **fields})
    post("/comments", {"ticket": ticket.get("id"), "word": word, "ref": ref})
${WAYS[way]}`;

function expectEachOnItsOwnTicket(posts) {
  const comments = posts.filter(({ path }) => path === "/comments");
  expect(comments.map(({ word }) => word).toSorted()).toEqual(["a", "b", "c"]);
  expect(posts).toHaveLength(6);
  expect(new Set(comments.map(({ ref }) => ref)).size).toBe(3);
  for (const { ticket, ref } of comments)
    expect(posts[ticket - 101]).toMatchObject({ path: "/tickets", ref });
}

test.each(["pool", "threads", "queue"] as const)(
  "jobs get their own answers after a pause (%s)",
  async (way) => {
    const bank = await startBank();
    let run = await bank.python(ticketsBy(way));
    for (let round = 0; round < 4 && run.status === "waiting_approval"; round++)
      run = await approveAndRun(run);
    expect(askedAbout(run)).toBe("succeeded");
    expectEachOnItsOwnTicket(bank.posts);
  },
);

test("jobs whose first calls are alike take one approval with a sample answer", async () => {
  const bank = await startBank();
  const skill = await bank.addPython(ticketsBy("pool"), {
    approval: { sample_answers: [{ call: "POST /tickets", answer: { id: 1 } }] },
  });
  for (let time = 0; time < 3; time++) {
    expect(askedAbout(await approveAndRun(await bank.request(skill)))).toBe("succeeded");
    expectEachOnItsOwnTicket(bank.posts.splice(0));
  }
});
