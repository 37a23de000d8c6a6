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

  /** Calls `replay` when it is the turn of the entry that `find` gives. Another call may take that entry meanwhile. A
   * web or model call that has no entry waits for the end of a concurrent replay, in which its answer has no place.
   */
  async inTurn<Found extends { entry: JournalEntry }, Reply>(
    find: () => Found | undefined,
    replay: (found: Found) => Reply,
    isConcurrentKind = false,
  ): Promise<Reply | undefined> {
    for (;;) {
      const found = find();
      const earlier = this.#awaitedBy(found?.entry, isConcurrentKind);
      if (earlier.length === 0) {
        if (!found) return undefined;
        setImmediate(() => this.#events.emit("replayed"));
        return replay(found);
      }
      await once(this.#events, "replayed", { signal: AbortSignal.timeout(WAIT_MS) }).catch(() => {
        for (const entry of earlier) this.#overdue.add(entry);
      });
    }
  }

  #awaitedBy(entry: JournalEntry | undefined, isConcurrentKind: boolean): JournalEntry[] {
    if (!entry && !(isConcurrentKind && this.toReplay.some((each) => each.isConcurrent))) return [];
    if (!this.toReplay.some(({ kind }) => kind === "effect")) return [];
    const end = entry
      ? this.toReplay.indexOf(entry)
      : this.toReplay.findLastIndex(({ kind }) => kind === "effect") + 1;
    const before = this.toReplay.slice(0, end);
    // An effect must come again. A read may not, so a script that makes one call at a time waits for none.
    return before.filter((each) => (each.kind === "effect" || each.isConcurrent) && !this.#overdue.has(each));
  }
}
