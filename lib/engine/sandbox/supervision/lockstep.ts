// An approved run may have to be replayed, and must then do the same again. Concurrent clients take answers that arrive
// together in any order. So the run gets one answer at a time, and the next when it has done all that follows from that.

import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

import pLimit from "p-limit";

import type { CallHandler } from "../channel";
import type { Moment } from "../moment";

const MAX_WAIT_MS = 1000;
/** A run that has been busy for that long this often keeps a thread at work, and is no longer waited for. */
const MAX_BUSY_WAITS = 3;

export class Lockstep {
  readonly #inTurn = pLimit(1);
  #written: Moment | undefined;
  #busyWaits = 0;

  /** The run reads its moments from a file, since an answer that goes to a socket has no room for one. */
  constructor(
    private readonly moment: () => Moment,
    readonly file: string,
  ) {
    this.#write(moment());
  }

  pace(call: CallHandler, isIdle: () => boolean): CallHandler {
    return (name, args, stopped, caller) =>
      call(name, args, stopped, caller).finally(() => {
        const moment = this.moment();
        return new Promise<void>((deliver, fail) => {
          this.#inTurn(async () => {
            this.#write(moment);
            deliver();
            await this.#waitUntilIdle(isIdle, stopped);
          }).catch(fail);
        });
      });
  }

  #write(moment: Moment): void {
    if (moment !== this.#written)
      fs.appendFileSync(this.file, `${JSON.stringify((this.#written = moment))}\n`);
  }

  /** Idle twice in a row, since the answer may still be on its way the first time. */
  async #waitUntilIdle(isIdle: () => boolean, stopped: AbortSignal): Promise<void> {
    const start = performance.now();
    const waited = () => performance.now() - start;
    await new Promise(setImmediate);
    for (
      let wasIdle = false;
      this.#busyWaits < MAX_BUSY_WAITS && !stopped.aborted;
      await sleep(wasIdle ? 1 : 1 + waited() / 4)
    ) {
      const idle = isIdle();
      if (idle && wasIdle) return;
      wasIdle = idle;
      if (waited() > MAX_WAIT_MS) {
        this.#busyWaits++;
        return;
      }
    }
  }
}
