import { LRUCache } from "lru-cache";

import { database, isDatabaseUp } from "@/lib/platform/database/database";
import { repeatUntil } from "@/lib/platform/jobs/run-jobs";
import { stringifyJson } from "@/lib/platform/json/json";
import { logFault } from "@/lib/platform/log";

import { executeClaim } from "./execute-run";
import { Capacity, type CapacityLimits, type Place } from "./internal/capacity";
import { claimLockedRun, failUnclaimedRun } from "./internal/claim-run";
import { sizeOf } from "./internal/load-code";
import { lockNextRun, type NextRun, QueueListener } from "./internal/queue";

/** For a signal that was lost, or a run that was locked when its signal came. */
const POLL_SECONDS = 2;
const SAMPLE_MS = 100;
/** A run whose claim fails is left alone for this long, so that it can't block the queue. */
const RETRY_MS = 5000;
/** After this many, the run fails. */
const MAX_FAILED_CLAIMS = 5;
const ANY_LANE = "*";

interface DispatcherOptions {
  limits: CapacityLimits;
  /** The languages that this worker can't run, and `llm.chat` if it has no model. */
  lacks: string[];
  /** Hands back the runs that are still going. */
  shutdown: AbortSignal;
  retryMs?: number;
}

/** Takes runs from the queue whenever its worker has room for them, and executes them. */
export class Dispatcher {
  readonly #capacity: Capacity;
  /** The lanes that may have a run in the queue. */
  readonly #lanes = new Set<string>();
  readonly #failed = new LRUCache<string, true>({ max: 10_000 });
  readonly #failures = new LRUCache<string, number>({ max: 10_000 });
  readonly #inHand = new Set<Promise<void>>();
  #wake = () => {};

  constructor(private readonly options: DispatcherOptions) {
    this.#capacity = new Capacity(options.limits);
  }

  /** Resolves once `stopping` is aborted and the runs in hand have ended. */
  async runUntil(stopping: AbortSignal): Promise<void> {
    const listener = new QueueListener((lane) => this.#expect(lane));
    const poll = () => listener.connect().then(() => this.#expect(ANY_LANE));
    const polling = repeatUntil(stopping, poll, POLL_SECONDS);
    const sampling = setInterval(() => {
      this.#capacity.sample();
      this.#wake();
    }, SAMPLE_MS);
    while (!stopping.aborted) {
      const woken = new Promise<void>((resolve) => (this.#wake = resolve));
      if (!(await this.#startNext())) await woken;
    }
    clearInterval(sampling);
    await polling;
    listener.close();
    await Promise.all(this.#inHand);
  }

  #expect(lane: string): void {
    this.#lanes.add(lane);
    this.#wake();
  }

  /** Returns whether it took a run. It waits only until that run is chosen, so a slow claim delays no other. */
  async #startNext(): Promise<boolean> {
    const full = this.#capacity.fullLanes();
    if (full === "all") return false;
    const open = [...this.#lanes].filter((lane) => !full.includes(lane));
    if (open.length === 0) return false;
    for (const lane of open) this.#lanes.delete(lane);
    const next = await new Promise<NextRun | null>((onChosen) => {
      const work = this.#claimAndExecute(full, onChosen).finally(() => this.#inHand.delete(work));
      this.#inHand.add(work);
    });
    for (const lane of next?.hasMore ? open : full) this.#lanes.add(lane);
    return next !== null;
  }

  async #claimAndExecute(full: string[], onChosen: (next: NextRun | null) => void): Promise<void> {
    const { lacks, shutdown } = this.options;
    let taken: { id: string; place: Place } | undefined;
    try {
      const claim = await database().$transaction(async (tx) => {
        const next = await lockNextRun(tx, { ids: [...this.#failed.keys()], lanes: full, needs: lacks });
        if (next) taken = { id: next.id, place: this.#capacity.take(next.lane) };
        onChosen(next);
        return next && claimLockedRun(tx, next.id, lacks);
      });
      if (!taken) return;
      const { id, place } = taken;
      this.#failures.delete(id);
      if (claim) place.code = { files: claim.files, bytes: sizeOf(claim.files) };
      if (claim) place.inputBytes = 2 * stringifyJson(claim.run.input).length;
      await executeClaim(id, claim && { ...claim, onUsage: (usage) => (place.usage = usage) }, shutdown);
      // It may be in the queue again, and have been passed over while it was locked.
      if (!claim) this.#expect(place.lane);
    } catch (error) {
      onChosen(null);
      logFault(error, taken && { run: taken.id });
      if (taken) await this.#countFailure(taken.id).catch(logFault);
    } finally {
      if (taken) this.#capacity.free(taken.place);
      this.#wake();
    }
  }

  async #countFailure(id: string): Promise<void> {
    this.#failed.set(id, true, { ttl: this.options.retryMs ?? RETRY_MS });
    if (!(await isDatabaseUp())) return;
    const count = (this.#failures.get(id) ?? 0) + 1;
    this.#failures.set(id, count);
    if (count >= MAX_FAILED_CLAIMS) await failUnclaimedRun(id);
  }
}
