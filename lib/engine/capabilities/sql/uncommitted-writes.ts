import { type Message, msg, sentences } from "@/lib/platform/messages/message";

import type { EffectOutcome, Receipt } from "../receipt";

const ROLLED_BACK = msg("sql_rolled_back", "The transaction was rolled back.");

/** Tracks the writes of an open transaction, and settles their receipts when it commits or rolls back. */
export class UncommittedWrites {
  #receipts: Receipt[] = [];
  #savepoints: { name: string | undefined; writes: number }[] = [];
  #reads: Receipt[] = [];
  #mayHaveCommitted = false;

  get isEmpty(): boolean {
    return this.#receipts.length === 0;
  }

  /** A pause rolls the transaction back, and this read must then be made again. */
  addRead(receipt: Receipt): void {
    receipt.awaitsCommit = true;
    this.#reads.push(receipt);
  }

  /** Call before a statement is sent. Only a write has a receipt. */
  sending(mayCommit: boolean, receipt?: Receipt): void {
    if (receipt && this.#receipts.at(-1) !== receipt) {
      receipt.awaitsCommit = true;
      this.#receipts.push(receipt);
    }
    this.#mayHaveCommitted = mayCommit;
  }

  /** `tag` is the answer's `command`, and `name` the savepoint that the statement names. */
  succeeded(tag: string, isInTransaction: boolean, name?: string): void {
    this.#mayHaveCommitted = false;
    const savepoint = this.#savepoints.findLastIndex((each) => each.name === name);
    if (tag === "SAVEPOINT") this.#savepoints.push({ name, writes: this.#receipts.length });
    else if (tag === "RELEASE") this.#savepoints.splice(savepoint);
    else if (tag === "ROLLBACK" && name !== undefined) {
      this.#savepoints.splice(savepoint + 1);
      for (const undone of this.#receipts.splice(this.#savepoints[savepoint]?.writes ?? 0))
        undone.settle(
          "failed",
          msg("sql_rolled_back_to_savepoint", "The transaction was rolled back to an earlier savepoint."),
        );
    } else if (tag === "ROLLBACK") this.#settleAll("failed", ROLLED_BACK);
    else if (tag === "PREPARE" && !isInTransaction)
      this.#settleAll(
        "unknown",
        msg("sql_prepared_not_committed", "The transaction was prepared, but not yet committed."),
      );
    else if (tag === "COMMIT" || !isInTransaction) this.#settleAll("delivered");
  }

  /** The server answered with an error. */
  refused(reason: Message, isInTransaction: boolean, receipt?: Receipt): void {
    this.#mayHaveCommitted = false;
    if (receipt && this.#receipts.at(-1) === receipt) this.#receipts.pop()!.settle("failed", reason);
    if (!isInTransaction) this.#settleAll("failed", sentences(ROLLED_BACK, reason));
  }

  disconnected(): void {
    if (this.#mayHaveCommitted)
      this.#settleAll(
        "unknown",
        msg("sql_commit_unconfirmed", "The connection ended before the database confirmed the commit."),
      );
    else this.#settleAll("failed", msg("sql_never_committed", "The transaction was never committed."));
  }

  #settleAll(outcome: EffectOutcome, error?: Message): void {
    for (const receipt of [...this.#receipts, ...this.#reads.splice(0)]) receipt.settle(outcome, error);
    [this.#receipts, this.#savepoints] = [[], []];
  }
}
