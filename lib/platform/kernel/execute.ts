import pLimit from "p-limit";
import type { z } from "zod";

import { database, type Db } from "@/lib/platform/database/database";
import { invalidInput, notFound, Refusal } from "@/lib/platform/errors/errors";
import { fieldErrors, plainMessages } from "@/lib/platform/errors/zod-errors";
import { isObject } from "@/lib/platform/json/json";
import { lazyTextOf } from "@/lib/platform/json/lazy-json";
import { type Message, msg } from "@/lib/platform/messages/message";
import { parseWorded } from "@/lib/platform/messages/message-view";

import { entryObstacle, permissionObstacle } from "./access";
import { type Actor, translatorOf } from "./actor";
import { type AuditFacts, recordAudit } from "./audit";
import { closedObstacle } from "./closed";
import type { Context, Operation, Scoped } from "./operation";

/** Each holds a connection while it waits for the thread that checks its input, so many at once would leave none for others. */
const largeChanges = pLimit(2);

interface Options {
  report?: Context["report"];
  /** Replaces the auditing of a refusal, for a call that may repeat an earlier attempt. */
  recordRefusal?: (db: Db, actor: Actor, action: string, facts: AuditFacts) => Promise<void>;
}

/** The only way to call an operation, from any surface: it authorizes, parses, runs and audits. */
export async function execute<Input extends z.ZodType, Output extends z.ZodType>(
  operation: Operation<Input, Output>,
  actor: Actor,
  rawInput: z.input<Input>,
  { report = () => {}, recordRefusal = recordAudit }: Options = {},
): Promise<z.output<Output>> {
  const obstacle = entryObstacle(actor, operation);
  // Calls from someone who is not signed in are not audited.
  if (obstacle?.code === "unauthenticated") throw obstacle;
  const closed = !operation.openWhileClosed && (await closedObstacle(actor));
  if (closed) throw closed;
  const parsed = operation.input.safeParse(rawInput, { error: plainMessages });
  const target = parsed.success ? (operation.target ?? defaultTarget)(parsed.data) : defaultTarget(rawInput);
  // Invalid input reaches the audit log only if it looks like a name.
  const call = new Call(
    operation,
    actor,
    report,
    parsed.success || /^[\w/@.+-]{1,300}$/.test(target) ? target : "",
  );
  try {
    if (obstacle) throw obstacle;
    if (!parsed.success) throw invalidInput(fieldErrors(parsed.error));
    // Parsing drops whatever the output doesn't declare, so that a column can't leak by accident.
    return parseWorded(operation.output, await perform(operation, parsed.data, call), translatorOf(actor));
  } catch (error) {
    if (error instanceof Refusal && call.isAudited(error)) {
      await recordRefusal(database(), actor, operation.name, { ...call.facts, refusal: error.code });
      await call.recordRefusal?.(error, database());
    }
    throw error;
  }
}

function defaultTarget(input: unknown): string {
  const named = isObject(input) ? (input.skill ?? input.id) : null;
  return typeof named === "string" ? named : "";
}

async function perform(operation: Operation, input: unknown, call: Call): Promise<unknown> {
  const db = database();
  if (operation.kind !== "mutation") return operation.handle(input, call.context({ db }));

  const prepared = await operation.prepare?.(input, call.context({ db }));
  const change = () =>
    db.$transaction(async (tx) => {
      const { result, audit } = await operation.handle(input, call.context({ tx, prepared }));
      call.checkAuthorized();
      const rows = [audit ?? []].flat().map((facts) => ({ ...call.facts, ...facts }));
      if (rows.length > 0) await recordAudit(tx, call.actor, operation.name, ...rows);
      return result;
    });
  const isLarge = isObject(input) && Object.values(input).some(lazyTextOf);
  const result = await (isLarge ? largeChanges(change) : change());
  return operation.settle ? operation.settle(result, input, call.context({ db })) : result;
}

/** One call's authorization, and what the audit log will say of it. */
class Call {
  readonly facts: AuditFacts;
  recordRefusal?: Parameters<Context["ifRefused"]>[0];
  #authorized = false;
  #hidden = false;

  constructor(
    private readonly operation: Operation,
    readonly actor: Actor,
    private readonly report: Context["report"],
    target: string,
  ) {
    this.facts = { target };
  }

  /** A role in one namespace passes the entry check, so a handler that forgets `authorize` must not commit. */
  checkAuthorized(): void {
    const { permission, name } = this.operation;
    if (permission === "anyone" || permission === "signedIn" || this.#authorized) return;
    throw new Error(`${name} did not authorize what it changed`);
  }

  /** Audits every refused change, and reads refused for lack of permission. Rate-limited calls would flood the log. */
  isAudited({ code }: Refusal): boolean {
    if (this.operation.kind === "query") return code === "forbidden" || this.#hidden;
    // The token expired or was revoked during `settle`. The change itself was not refused.
    if (code === "unauthenticated" && this.actor.kind === "person") return false;
    return code !== "rate_limited" && !(this.actor.kind === "anonymous" && code === "invalid_input");
  }

  context<Extra extends { db: Db } | { tx: Db }>(extra: Extra): Context & Extra {
    const { actor, operation } = this;
    return {
      ...extra,
      actor,
      report: this.report,
      annotate: (facts) => void Object.assign(this.facts, facts),
      ifRefused: (record) => (this.recordRefusal = record),
      get person() {
        if (actor.kind !== "person") throw new Error(`${operation.name} is for people only`);
        return actor;
      },
      authorize: async (found, name = this.facts.target) => this.#authorize(await found, name),
      authorizeNamespace: async (namespace) => {
        const db = "tx" in extra ? extra.tx : extra.db;
        const exists = namespace === null || (await db.namespace.count({ where: { name: namespace } })) > 0;
        this.#authorize(
          exists ? { namespace } : null,
          msg("namespace_not_found", "The namespace {namespace} was not found.", {
            namespace: namespace ?? "",
          }),
        );
      },
    };
  }

  #authorize<Found extends Scoped>(found: Found | null, name: string | Message): Found {
    const missing = () => new Refusal("not_found", typeof name === "string" ? notFound(name) : name);
    if (!found) throw missing();
    const { namespace, skillId } = found;
    Object.assign(this.facts, { namespace, skill: skillId });

    this.#hidden =
      namespace !== null && this.actor.kind === "person" && !this.actor.rolesByNamespace.has(namespace);
    if (this.#hidden) throw missing();
    const { permission } = this.operation;
    if (permission !== "anyone" && permission !== "signedIn") {
      const obstacle = permissionObstacle(this.actor, permission, namespace);
      if (obstacle) throw obstacle;
    }
    this.#authorized = true;
    return found;
  }
}
