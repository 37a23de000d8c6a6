import { union } from "es-toolkit";

import { canonicalJson } from "@/lib/platform/json/canonical-json";
import type { Json, JsonObject } from "@/lib/platform/json/json";

import { applyStateChanges, type StateStore, valueAt } from "../state";

interface Write {
  /** The index of its call in the journal. */
  position: number;
  key: string;
  before: Json;
  after: Json;
}

/**
 * A run that pauses reads afresh from its last effect on. So its later writes to the state are undone, as an open
 * transaction is. Otherwise they would apply twice, and the state could say "paid" for a payment that was held.
 */
export class UndoableState implements StateStore {
  readonly #writes: Write[] = [];

  constructor(
    private readonly store: StateStore,
    private readonly position: () => number,
  ) {}

  read(): Promise<JsonObject> {
    return this.store.read();
  }

  async change(change: (state: JsonObject) => JsonObject): Promise<void> {
    let writes: Omit<Write, "position">[] = [];
    await this.store.change((state) => {
      const changed = change(state);
      writes = union(Object.keys(state), Object.keys(changed))
        .map((key) => ({
          key,
          before: valueAt(state, key),
          after: valueAt(changed, key),
        }))
        .filter(({ before, after }) => before !== after);
      return changed;
    });
    // Only now, since a concurrent call may have ended meanwhile.
    this.#writes.push(...writes.map((write) => ({ ...write, position: this.position() })));
  }

  /** Undoes the writes from `position` on, up to one that another run has since built on. Returns how many calls stand. */
  async undoFrom(position: number): Promise<number> {
    const writes = this.#writes.filter((write) => write.position >= position).toReversed();
    let standing = position;
    if (writes.length > 0)
      await this.store.change((stored) => {
        let state = stored;
        for (const { position, key, before, after } of writes) {
          if (canonicalJson(valueAt(state, key)) !== canonicalJson(after)) {
            standing = position + 1;
            break;
          }
          state = applyStateChanges(state, { [key]: before });
        }
        return state;
      });
    return standing;
  }
}
