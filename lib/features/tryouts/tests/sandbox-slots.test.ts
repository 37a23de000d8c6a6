import { expect, test } from "vitest";

import { withSandboxSlot } from "../internal/sandbox-slots";

test("a person's scripts wait for each other and hold up nobody else's, and a stopped one never starts", async () => {
  const [{ signal }, stopping] = [new AbortController(), new AbortController()];
  let release!: () => void;
  const held = new Promise<void>((resolve) => (release = resolve));
  const started: string[] = [];
  const run = (person: string, name: string, until = signal) =>
    withSandboxSlot(person, until, async () => (started.push(name), person === "ann" && held));
  const anns = ["1", "2", "3", "4"].map((name) => run("ann", name));
  const stopped = run("ann", "stopped", stopping.signal);
  await run("bob", "bob");
  stopping.abort();
  await expect(stopped).rejects.toThrow("aborted");
  expect(started).toEqual(["1", "bob"]);
  release();
  await Promise.all([...anns, run("ann", "last")]);
  expect(started).toEqual(["1", "bob", "2", "3", "4", "last"]);
});
