// A run that pauses holds no worker. To go on, it starts from the beginning, and its journal answers the calls that it
// has already made. Calls are matched by their content, since concurrent ones come in any order.

import { randomBytes } from "node:crypto";

import { CallError } from "@/lib/engine/sandbox/channel";
import type { Moment } from "@/lib/engine/sandbox/moment";
import { type Json, jsonSize } from "@/lib/platform/json/json";
import { formatBytes, LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { isConcurrentCall } from "../call-order";
import { MINUTE_MS, type Period } from "../content/times";
import type { Effect } from "../effect";
import type { Receipt } from "../receipt";
import { keepsIdsOverPause, returnsMoreThanIds } from "../sql/repeat-insert";
import { RolledBackError } from "../sql/rolled-back-error";
import { toCallText } from "./call-text";
import { GivenValues } from "./given-values";
import { CannotContinue } from "./interruptions";
import { type Call, idsIn, type JournalEntry, keysOf, replyOf, type UndoneStatement } from "./journal-entry";
import { matchEffect, type Variation } from "./match-effect";
import { Renames } from "./renames";
import { ReplayOrder } from "./replay-order";
import { isAnotherSeededId } from "./seeded-ids";

type Perform = () => Promise<Json>;

const NO_CALL = { name: "", args: null };
const newSeed = () => randomBytes(32).toString("hex");

/** The entries that changed something, and so must be replayed rather than made again. */
const hasChanged = ({ kind }: JournalEntry) => kind === "effect" || kind === "write";

export class Journal {
  readonly startedAt = Date.now();
  readonly renames = new Renames();
  readonly #givenValues = new GivenValues();
  /** Earlier calls that this attempt has not yet made. */
  readonly #toReplay: JournalEntry[];
  /** Statements that were rolled back, and that this attempt has not yet made again. */
  readonly #undone: JournalEntry[];
  /** This attempt's calls, in order. */
  readonly #calls: JournalEntry[] = [];
  readonly #receipts = new Map<JournalEntry, Receipt>();
  #bytesLeft: number = LIMITS.journalBytes;
  readonly #replayedMinutes = new Set<number>();
  #attemptStart = 0;
  #hasSentEffect = false;
  #isPaused = false;
  readonly #order: ReplayOrder;
  #moment: Moment = { seed: newSeed(), clock: null };

  constructor(
    private readonly past: JournalEntry[],
    private readonly options: {
      /** A dry run replays every read that it has. A real run reads afresh once it is past all that it has done. */
      isDry: boolean;
      /** The texts that the run starts with. */
      startsWith: () => string;
    },
  ) {
    this.#toReplay = past.filter(({ kind }) => kind !== "undone");
    this.#undone = past.filter(({ kind, effect }) => kind === "undone" && effect);
    this.#order = new ReplayOrder(this.#toReplay);
    this.#givenValues.given(options.startsWith);
    // An id that the run has sent before is not fresh.
    this.#givenValues.given(() =>
      JSON.stringify(past.flatMap(({ kind, effect }) => (kind === "effect" ? effect : []))),
    );
    const start = this.#find("start", [""]);
    if (start) this.#replay(start, NO_CALL);
    else this.startAttempt();
  }

  /** A retry follows an attempt that had no effect, so only the retry's calls need replaying. */
  startAttempt(): void {
    this.#attemptStart = this.#calls.length;
    this.#add({ kind: "start", keys: [""], reply: null, at: Date.now(), seed: this.#moment.seed }, NO_CALL);
  }

  /** Until all that the run had done is replayed, it gets the seed and the time that it had then. */
  get moment(): Moment {
    return this.#moment;
  }

  readonly replayedPeriods = (): Period[] =>
    Array.from(this.#replayedMinutes, (since) => [since, this.#latest(since + MINUTE_MS)]);

  /** The latest time that the run can have read, given the time that its clock was set to. */
  #latest(clock: number | null): number {
    return Date.now() + (clock === null ? 0 : clock - this.startedAt) + 1000;
  }

  get hasPastEffects(): boolean {
    return this.past.some(({ kind }) => kind === "effect");
  }

  get hasEffectsToReplay(): boolean {
    return this.#toReplay.some(({ kind }) => kind === "effect");
  }

  /** How many calls this attempt has made. */
  get length(): number {
    return this.#calls.length;
  }

  /** The reads and model answers that this attempt got afresh. */
  get newAnswers(): JournalEntry[] {
    const past = new Set(this.past);
    return this.#calls.filter((entry) => !past.has(entry) && ["read", "model"].includes(entry.kind));
  }

  /** Past its size limit, the journal no longer knows all that the run was given. */
  readonly wasGiven = (text: string) => this.#bytesLeft < 0 || this.#givenValues.has(text);

  async answer(kind: "read" | "model", call: Call, perform: Perform, receipt: Receipt): Promise<Json> {
    const keys = keysOf(call, this.#latest(this.#moment.clock));
    const find = () => {
      const isAfresh = kind === "read" && !this.options.isDry && !this.#toReplay.some(hasChanged);
      const entry = isAfresh ? undefined : this.#find(kind, keys);
      return entry && { entry };
    };
    const replayed = await this.#order.inTurn(
      find,
      ({ entry }) => this.#replay(entry, call),
      isConcurrentCall(call),
    );
    return replayed === undefined ? this.#record({ kind, keys }, call, perform, receipt) : replayed;
  }

  /** A call that changes a database session is made again. If it failed before, as a commit can, it still fails. */
  async repeat(call: Call, perform: Perform): Promise<Json> {
    const keys = keysOf(call, this.#latest(this.#moment.clock));
    const entry = this.#find("session", keys);
    if (!entry) return this.#record({ kind: "session", keys }, call, perform);
    const reply = entry.error ? await perform().catch(() => null) : await perform();
    this.#replay(entry, call);
    return reply;
  }

  /** A write is recognized by its key alone, so that it applies once even if its value holds a new id or time. */
  async answerState(kind: "state" | "write", call: Call, perform: Perform): Promise<Json> {
    const keys = [String((call.args as { key?: string } | null)?.key)];
    const entry = this.#find(kind, keys);
    const ids = kind === "write" ? idsIn(call) : [];
    if (!entry) return this.#record({ kind, keys, ids }, call, perform);
    if (ids.length === entry.ids?.length)
      for (const [index, id] of ids.entries())
        if (id !== entry.ids[index] && !this.wasGiven(id)) this.renames.addId(id, entry.ids[index]!);
    return this.#replay(entry, call);
  }

  /** The reply that this effect got when the run sent it, or undefined if the run has not sent it. */
  async replayEffect(effect: Effect, call: Call): Promise<Json | undefined> {
    this.renames.check(effect);
    return this.#order.inTurn(
      () => this.#findEffect(effect),
      ({ entry, variations }) => {
        for (const { variable, was, now } of variations) {
          if (was !== now && variable.kind === "id") this.renames.addId(now, was);
          if (variable.kind === "time") this.renames.addTime(now, was);
        }
        return this.#replay(entry, call);
      },
      isConcurrentCall(call),
    );
  }

  #findEffect(effect: Effect): { entry: JournalEntry; variations: Variation[] } | undefined {
    let withOtherIds;
    for (const entry of this.#toReplay) {
      const match = entry.kind === "effect" && matchEffect(entry.effect!, effect);
      if (!match || match.variations.some(isAnotherSeededId)) continue;
      const found = { entry, variations: match.variations };
      if (match.variations.every(({ variable, was, now }) => variable.kind !== "id" || was === now))
        return found;
      withOtherIds ??= found;
    }
    return withOtherIds;
  }

  recordEffect(effect: Effect, receipt: Receipt, call: Call, send: Perform): Promise<Json> {
    return this.#record({ kind: "effect", keys: [], effect }, call, send, receipt);
  }

  takeUndone(effect: Effect): UndoneStatement | undefined {
    const index = this.#undone.findIndex((entry) => entry.effect!.action === effect.action);
    if (index < 0) return undefined;
    const { reply } = this.#undone.splice(index, 1)[0]!;
    return {
      reply,
      keepsIds: keepsIdsOverPause(effect) && (this.hasEffectsToReplay || returnsMoreThanIds(effect)),
    };
  }

  /** Call this before the run's database sessions are closed. */
  pause(): void {
    this.#isPaused = true;
    for (const [entry, receipt] of this.#receipts) if (receipt.awaitsCommit) entry.kind = "undone";
  }

  /** How many of this attempt's calls lead up to its last effect. */
  get lengthToLastEffect(): number {
    return Math.max(this.#calls.findLastIndex(({ kind }) => kind === "effect") + 1, this.#attemptStart);
  }

  /**
   * What later attempts are answered from, if the first `length` calls stand. The preview also replays the reads after
   * those, so that it comes to the effect that was held.
   */
  split(length: number): { toResume: JournalEntry[]; toPreview: JournalEntry[] } {
    if (this.#bytesLeft < 0 && (this.hasPastEffects || this.#hasSentEffect))
      throw new CannotContinue(
        msg(
          "journal_too_large",
          "An effect differed from the approved one and was not sent. The run can't pause for a new approval, because its calls and their responses exceed {limit}.",
          { limit: formatBytes(LIMITS.journalBytes) },
        ),
      );

    const stands = [
      ...this.#calls.slice(this.#attemptStart, length),
      ...(this.#toReplay.some(hasChanged) ? [...this.#undone, ...this.#toReplay] : []),
    ];
    const later = this.#calls.slice(length);
    const laterOf = (...kinds: JournalEntry["kind"][]) => later.filter(({ kind }) => kinds.includes(kind));
    const unusedModelAnswers = this.#toReplay.filter(
      (entry) => entry.kind === "model" && !stands.includes(entry),
    );
    const toResume = [...stands, ...laterOf("model", "undone"), ...unusedModelAnswers];
    return { toResume, toPreview: [...toResume, ...laterOf("read")] };
  }

  #find(kind: JournalEntry["kind"], keys: string[]): JournalEntry | undefined {
    const entries = this.#toReplay.filter((entry) => entry.kind === kind);
    return keys.map((key, index) => entries.find((entry) => entry.keys[index] === key)).find(Boolean);
  }

  #replay(entry: JournalEntry, call: Call): Json {
    this.#toReplay.splice(this.#toReplay.indexOf(entry), 1);
    if (this.#toReplay.some(hasChanged)) this.#moment = { seed: entry.seed, clock: entry.at };
    else if (this.#moment.clock !== null) this.#moment = { seed: newSeed(), clock: null };
    if (this.#moment.clock !== null) this.#replayedMinutes.add(entry.at - (entry.at % MINUTE_MS));
    // From here on the run is live, so a later replay must follow this attempt, and not the one before.
    const isLive = this.#moment.clock === null && !this.options.isDry;
    this.#add(isLive ? { ...entry, at: Date.now(), seed: this.#moment.seed } : entry, call);
    return replyOf(entry);
  }

  async #record(
    start: Omit<JournalEntry, "reply" | "at" | "seed">,
    call: Call,
    perform: Perform,
    receipt?: Receipt,
  ): Promise<Json> {
    const entry: JournalEntry = { ...start, reply: null, at: 0, seed: this.#moment.seed };
    try {
      entry.reply = await this.#order.record(entry, perform);
    } catch (error) {
      // A read that the pause cut short is made again.
      if (!(error instanceof CallError) || this.#isPaused) throw error;
      entry.error = { code: error.code, message: error.reason, sqlstate: error.sqlstate };
      if (error instanceof RolledBackError) entry.error.rolledBack = true;
    }
    entry.at = this.#moment.clock ?? Date.now();
    if (entry.kind === "effect") this.#hasSentEffect = true;
    if (this.#add(entry, call) && receipt) this.#receipts.set(entry, receipt);
    return replyOf(entry);
  }

  #add(entry: JournalEntry, { args }: Call): boolean {
    if (this.#bytesLeft < 0 || (this.#bytesLeft -= jsonSize([entry.reply, args as Json])) < 0) return false;
    this.#calls.push(entry);
    this.#givenValues.sent(() => toCallText(args));
    this.#givenValues.given(() => toCallText(entry.reply));
    return true;
  }
}
