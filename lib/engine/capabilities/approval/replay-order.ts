// Concurrent calls are answered again in the order in which they were first answered, so that the run then makes the
// same ids for the same calls.

import { EventEmitter, once } from "node:events";

import type { JournalEntry } from "./journal-entry";

/** How long an answer waits for an earlier call, which the run may not make again. */
const WAIT_MS = 2000;

export class ReplayOrder {
  readonly #underWay = new Set<JournalEntry>();
  readonly #overdue = new Set<JournalEntry>();
  readonly #events = new EventEmitter().setMaxListeners(0);

  constructor(private readonly toReplay: JournalEntry[]) {}

  /** Notes which calls overlap, while `perform` makes one for the first time. */
  async record<Reply>(entry: JournalEntry, perform: () => Promise<Reply>): Promise<Reply> {
    this.#underWay.add(entry);
    if (this.#underWay.size > 1) for (const each of this.#underWay) each.isConcurrent = true;
    return perform().finally(() => this.#underWay.delete(entry));
  }

  /** Calls `replay` when it is the turn of the entry that `find` gives. Another call may take that entry meanwhile. */
  async inTurn<Found extends { entry: JournalEntry }, Reply>(
    find: () => Found | undefined,
    replay: (found: Found) => Reply,
  ): Promise<Reply | undefined> {
    for (let found = find(); found; found = find()) {
      const earlier = this.#awaitedBy(found.entry);
      if (earlier.length === 0) {
        setImmediate(() => this.#events.emit("replayed"));
        return replay(found);
      }
      await once(this.#events, "replayed", { signal: AbortSignal.timeout(WAIT_MS) }).catch(() => {
        for (const entry of earlier) this.#overdue.add(entry);
      });
    }
    return undefined;
  }

  #awaitedBy(entry: JournalEntry): JournalEntry[] {
    if (!this.toReplay.some(({ kind }) => kind === "effect")) return [];
    const before = this.toReplay.slice(0, this.toReplay.indexOf(entry));
    // An effect must come again. A read may not, so a script that makes one call at a time waits for none.
    return before.filter((each) => (each.kind === "effect" || each.isConcurrent) && !this.#overdue.has(each));
  }
}
