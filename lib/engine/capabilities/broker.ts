// Every call from a skill goes through `#submit`, which checks its grant, connection and approval, and records it.

import { AsyncLocalStorage } from "node:async_hooks";

import { once } from "es-toolkit";
import pLimit from "p-limit";

import type { Manifest } from "@/lib/engine/bundle/manifest/manifest";
import { describeCapability } from "@/lib/engine/bundle/manifest/risk";
import type { RunFile } from "@/lib/engine/sandbox/artifacts";
import { type CallHandler, CallError } from "@/lib/engine/sandbox/channel";
import { LargeBodies } from "@/lib/engine/sandbox/large-bodies";
import type { Mask } from "@/lib/engine/sandbox/mask";
import { Refusal } from "@/lib/platform/errors/errors";
import { type Json, jsonSize } from "@/lib/platform/json/json";
import { formatBytes, LIMITS } from "@/lib/platform/limits";
import { type Message, msg } from "@/lib/platform/messages/message";

import type { ApprovedEffects } from "./approval/approved-effects";
import { EffectHeld } from "./approval/interruptions";
import type { Journal } from "./approval/journal";
import type { Call } from "./approval/journal-entry";
import { SampleAnswers } from "./approval/sample-answers";
import { CallOrder } from "./call-order";
import { Describer } from "./content/describer";
import { findConnection, type RunCredentials } from "./credentials";
import type { Effect } from "./effect";
import { callInbox, type Inbox } from "./inbox";
import { callModel } from "./llm";
import { callMail, callRawMail } from "./mail/mail";
import { Outcomes, type RecordOutcome } from "./outcomes";
import { Receipt } from "./receipt";
import { type CallContext, permissionDenied, type CapabilityRequest } from "./request";
import { Databases } from "./sql/databases";
import { getState, setState, type StateStore } from "./state";
import { callHttp } from "./web/http";
import { callWebhook } from "./web/webhook";

export type RefusedCall = Pick<Effect, "capability" | "targets" | "action"> & { reason: Message };

export interface BrokerOptions {
  manifest: Manifest;
  /** A dry run performs reads and only records effects. A `withheld` run performs no reads either. */
  mode: "real" | "dry" | "withheld";
  /** A real run without these can have no effects. */
  approved?: ApprovedEffects;
  /** For a preview and for an approved run. */
  journal?: Journal;
  samples?: SampleAnswers;
  credentials: RunCredentials;
  mask: Mask;
  inbox: Inbox;
  state: StateStore;
  onRead?: (read: Pick<Effect, "capability" | "targets" | "action">) => void;
  /** Called before an effect is sent. If it throws, nothing is sent. Returns a function that records the outcome. */
  onEffect?: (effect: Effect) => Promise<RecordOutcome | void>;
  onRefusal?: (refused: RefusedCall) => Promise<void>;
}

type Submission = { request: CapabilityRequest; summary: Effect; call: Call; stopped: AbortSignal };

export class Broker {
  /** Once their content is past the limit of one call, further effects are listed without `fields`. */
  readonly effects: Effect[] = [];
  readonly refused: RefusedCall[] = [];
  /** The granted capabilities that the skill has used. */
  readonly used = new Set<string>();
  readonly #databases: Databases;
  readonly #order = new CallOrder();
  readonly #largeAnswers = new LargeBodies();
  /** So that concurrent calls take one database connection between them. */
  readonly #recording = pLimit(1);
  readonly #describer: Describer;
  readonly #outcomes: Outcomes;
  readonly #samples: SampleAnswers;
  #summaryBytesLeft: number = LIMITS.callBytes;
  #contentBytesLeft: number = LIMITS.callBytes;

  constructor(private readonly options: BrokerOptions) {
    this.#describer = new Describer(
      options.mask,
      options.credentials.secrets,
      options.journal?.replayedPeriods,
    );
    this.#databases = new Databases(options.credentials.connections);
    this.#outcomes = new Outcomes(this.#describer.sanitize);
    this.#samples = options.samples ?? new SampleAnswers(options.manifest.approval.sampleAnswers);
  }

  /** Whether the run has had an effect, in this attempt or before a pause. */
  get hasActed(): boolean {
    return this.effects.length > 0 || Boolean(this.options.journal?.hasPastEffects);
  }

  get attachments(): RunFile[] {
    return [...this.#describer.attachments.values()];
  }

  /** Bound, so that a model call is metered where the broker was made, whichever process or socket it comes from. */
  readonly call = AsyncLocalStorage.bind<CallHandler>(async (name, args, stopped, caller) => {
    const { manifest, journal } = this.options;
    const perform = async () => {
      const call = { name, args: journal ? journal.renames.inCall(name, args) : args };
      const submit = (request: CapabilityRequest) =>
        this.#submit({ request, summary: this.#describer.summarize(request), call, stopped });
      try {
        const reply = await this.#route(call, { manifest, stopped, caller, submit });
        return journal ? journal.renames.inReply(reply) : reply;
      } catch (error) {
        throw error instanceof Refusal ? new CallError("invalid_input", error.reason) : error;
      }
    };
    try {
      return await this.#order.run(name, perform);
    } catch (error) {
      if (error instanceof EffectHeld) journal?.pause();
      throw error;
    } finally {
      await this.#outcomes.recordSettled();
    }
  });

  /** Closes the attempt's database sessions. Returns the names of connections that lost uncommitted writes. */
  async endAttempt(): Promise<string[]> {
    const undone = this.#databases.closeAll();
    await this.#outcomes.recordSettled();
    return undone;
  }

  #route(call: Call, context: CallContext): Promise<Json> {
    const { name, args } = call;
    const { inbox, state, mask, journal } = this.options;
    const callState = (kind: "state" | "write", perform: () => Promise<Json>) =>
      journal ? journal.answerState(kind, call, perform) : perform();
    switch (name) {
      case "http":
        return callHttp(args, context, this.#largeAnswers);
      case "db.query":
        return this.#databases.query(args, context);
      case "db.execute":
        return this.#databases.execute(args, context);
      case "db.findMysql":
        return this.#databases.findMysql(args, context);
      case "db.end":
        return journal ? journal.repeat(call, () => this.#databases.end(args)) : this.#databases.end(args);
      case "mail.send":
        return callMail(args, context);
      case "mail.sendRaw":
        return callRawMail(args, context);
      case "webhook.send":
        return callWebhook(args, context);
      case "inbox.send":
        return callInbox(args, context, inbox);
      case "llm.chat":
        return callModel(args, context);
      case "state.get":
        return callState("state", () => getState(args, state));
      case "state.set":
        return callState("write", () => setState(args, state, mask));
      default:
        throw new CallError(
          "unavailable",
          msg("call_unknown", "Skillyard has no call named {name}.", { name }),
        );
    }
  }

  async #submit(submission: Submission): Promise<Json> {
    const { manifest, mode, mask } = this.options;
    const { capability, targets, action } = submission.summary;
    if ((this.#summaryBytesLeft -= jsonSize(submission.summary as Json)) < 0)
      throw new CallError(
        "too_large",
        msg("call_record_too_large", "The record of this run's calls exceeds the limit of {limit}.", {
          limit: formatBytes(LIMITS.callBytes),
        }),
      );
    try {
      if (!manifest.grants.capabilities.includes(capability))
        throw permissionDenied(
          msg("capability_not_granted", "This skill was not granted {capability}.", { capability }),
        );
      this.used.add(capability);
      if (mode === "withheld")
        throw permissionDenied(
          msg(
            "dry_run_calls_withheld",
            "This skill's reads need approval, so a dry run makes none of its calls.",
          ),
        );
      return await (describeCapability(capability).risk === "high"
        ? this.#act(submission)
        : this.#read(submission));
    } catch (error) {
      if (error instanceof CallError && error.code === "permission_denied") {
        const refused = { capability, targets, action, reason: mask.message(error.reason) };
        this.refused.push(refused);
        await this.#recording(() => this.options.onRefusal?.(refused));
      }
      throw error;
    }
  }

  #read(submission: Submission): Promise<Json> {
    const { journal, onRead } = this.options;
    const { capability, targets, action } = submission.summary;
    const receipt = new Receipt();
    const read = async () => {
      const reply = await (await this.#prepare(submission))!(receipt);
      onRead?.({ capability, targets, action });
      return reply;
    };
    if (!journal) return read();
    if (submission.request.changesSession) return journal.repeat(submission.call, read);
    // One call may try a statement in two forms.
    const call = capability === "database.read" ? { ...submission.call, name: action! } : submission.call;
    return journal.answer(capability === "llm.chat" ? "model" : "read", call, read, receipt);
  }

  async #act(submission: Submission): Promise<Json> {
    const { request, summary } = submission;
    const effect = { ...summary, fields: await this.#describer.fieldsOf(request) };
    const reply = await this.#answerEffect(submission, effect);
    this.#describer.hideAccessToken(request, reply);
    return reply;
  }

  async #answerEffect(submission: Submission, effect: Effect): Promise<Json> {
    const { mode, journal, approved } = this.options;
    const { request, call } = submission;
    const replayed = await journal?.replayEffect(effect, call);
    if (replayed !== undefined) return replayed;

    // A dry run sends no effects, so an author can try one locally without setting up the connection.
    const send = await this.#prepare(submission, { mayLackConnection: mode === "dry" });
    if (mode === "dry") {
      const { index } = await this.#record(effect);
      return this.#samples.answer(request, effect, index, journal?.takeUndone(effect));
    }
    if (!approved || !journal)
      throw permissionDenied(msg("effect_without_approval", "This run has not been approved."));
    const sendApproved = () => this.#sendApproved(submission, effect, send!, { approved, journal });
    return call.name === "http" ? this.#order.change(sendApproved) : sendApproved();
  }

  async #sendApproved(
    { request, call, stopped }: Submission,
    effect: Effect,
    send: Awaited<ReturnType<CapabilityRequest["prepare"]>>,
    { approved, journal }: Required<Pick<BrokerOptions, "approved" | "journal">>,
  ): Promise<Json> {
    const admitted = await approved.admit(effect);
    const receipt = new Receipt();
    const { recordOutcome } = await this.#record(effect);
    const reply = await journal.recordEffect(admitted.effect, receipt, call, () =>
      this.#outcomes.track(receipt, recordOutcome, stopped, () => send(receipt, journal.takeUndone(effect))),
    );
    admitted.onAnswer(
      once(() => request.answers?.read(reply) ?? null),
      receipt,
    );
    return reply;
  }

  async #prepare({ request, stopped }: Submission, { mayLackConnection = false } = {}) {
    const { through } = request;
    const connection = through && findConnection(this.options.credentials, this.options.manifest, through);
    if (through && !connection) {
      if (mayLackConnection) return null;
      throw new CallError(
        "unavailable",
        through.name
          ? msg(
              "call_connection_missing",
              "There is no {service, select, database {database} smtp {mail} other {webhook}} connection named {name}.",
              { service: through.service, name: through.name },
            )
          : msg(
              "call_connection_kind_undeclared",
              "No {service, select, database {database} smtp {mail} other {webhook}} connection is listed under permissions.connections.",
              { service: through.service },
            ),
      );
    }
    const send = await request.prepare(connection!);
    if (stopped.aborted) throw new CallError("failed", msg("run_stopping", "The run is being stopped."));
    return send;
  }

  async #record({
    fields,
    ...summary
  }: Effect): Promise<{ index: number; recordOutcome: RecordOutcome | void }> {
    const effect = this.#contentBytesLeft > 0 ? { ...summary, fields } : summary;
    this.#contentBytesLeft -= JSON.stringify(fields).length;
    const recordOutcome = await this.#recording(() => this.options.onEffect?.(effect));
    return { index: this.effects.push(effect) - 1, recordOutcome };
  }
}
