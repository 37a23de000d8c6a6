import { z } from "zod";

import type { Db } from "@/lib/platform/database/database";
import type { Refusal } from "@/lib/platform/errors/errors";
import type { Message } from "@/lib/platform/messages/message";

import type { Actor, Person } from "./actor";
import type { AuditFacts } from "./audit";
import type { Permission } from "./roles";
import type { TokenScope } from "./token-scope";

/** Something that belongs to a namespace or, with null, to the whole instance. */
export interface Scoped {
  namespace: string | null;
  skillId?: string;
}

export interface Context {
  actor: Actor;
  /** Reports progress to the caller, if the surface supports that. */
  report: (progress: Progress) => void;
  /** The actor, for an operation that only a person can call. */
  readonly person: Person;
  /** Adds facts to this call's audit row. They are recorded even if the call is then refused. */
  annotate: (facts: Partial<AuditFacts>) => void;
  /** Registers a write that runs after a refusal, outside the transaction that the refusal rolls back. */
  ifRefused: (record: (refusal: Refusal, db: Db) => Promise<void>) => void;
  /** Checks the operation's permission in the namespace of `found`, and returns it. Hidden things answer "not found". */
  authorize: <Found extends Scoped>(
    found: Found | null | Promise<Found | null>,
    /** The id that was asked for, or the whole message. */
    name?: string | Message,
  ) => Promise<Found>;
  /** Authorizes a whole namespace or, given null, the instance. */
  authorizeNamespace: (namespace: string | null) => Promise<void>;
}

export interface Progress {
  done: number;
  total: number;
}

type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

/** Who may call an operation. */
export interface AccessRule {
  permission: Permission | "signedIn" | "anyone";
  /** API tokens are refused, so that an agent can't approve its own runs or give itself more rights. */
  consoleOnly?: true;
  /** For `signedIn`, the narrowest token scope that is enough. By default, only an unrestricted token is. */
  tokenScope?: TokenScope;
  /** For signing in and out, which must work before we know whether a closed instance admits the caller. */
  openWhileClosed?: true;
}

interface Declaration<Input extends z.ZodType, Output extends z.ZodType> extends AccessRule {
  /** Also the action in the audit log. */
  name: string;
  summary: string;
  /** Under /api/v1. Without one, the operation is not served over REST. */
  route?: `${Method} /${string}`;
  input: Input;
  output: Output;
  /** Whether the result means "not ready, ask again". REST then answers 202. */
  isPending?: (result: z.output<Output>) => boolean;
  /** Names what the call acts on, for the audit log and for refusals. The default is the input's `skill` or `id`. */
  target?: (input: z.output<Input>) => string;
}

interface Query<Input extends z.ZodType, Output extends z.ZodType> extends Declaration<Input, Output> {
  handle: (input: z.output<Input>, context: Context & { db: Db }) => Promise<z.input<Output>>;
}

interface Mutation<Input extends z.ZodType, Output extends z.ZodType, Prepared> extends Declaration<
  Input,
  Output
> {
  /** For input whose shape another program decides. */
  dropsUnknownFields?: true;
  /** Slow work that runs before the transaction, so that it holds no connection. */
  prepare?: (input: z.output<Input>, context: Context & { db: Db }) => Promise<Prepared>;
  /** `audit` is null where nothing changed. Its target defaults to the call's, and its scope to what was authorized. */
  handle: (
    input: z.output<Input>,
    context: Context & { tx: Db; prepared: Prepared },
  ) => Promise<{ result: z.input<Output>; audit: Partial<AuditFacts> | Partial<AuditFacts>[] | null }>;
  /** Runs after the commit, to wait for something such as a run's result. */
  settle?: (
    result: z.input<Output>,
    input: z.output<Input>,
    context: Context & { db: Db },
  ) => Promise<z.input<Output>>;
}

// The defaults let a list hold operations of different shapes.
// oxlint-disable-next-line typescript/no-explicit-any
export type Operation<Input extends z.ZodType = any, Output extends z.ZodType = any> =
  | ({ kind: "query" | "batch" } & Query<Input, Output>)
  | ({ kind: "mutation" } & Mutation<Input, Output, unknown>);

/** Reads, outside any transaction. */
export function defineQuery<Input extends z.ZodType, Output extends z.ZodType>(
  query: Query<Input, Output>,
): Operation<Input, Output> {
  return { kind: "query", ...query };
}

/** Changes something in one transaction, which also holds its audit row and any run that it queues. */
export function defineMutation<Input extends z.ZodType, Output extends z.ZodType, Prepared = undefined>(
  mutation: Mutation<Input, Output, Prepared>,
): Operation<Input, Output> {
  return {
    kind: "mutation",
    ...(mutation as Mutation<Input, Output, unknown>),
    input: mutation.dropsUnknownFields ? mutation.input : rejectUnknownFields(mutation.input),
  };
}

/** Changes things only by executing mutations, each of which commits or fails on its own. */
export function defineBatch<Input extends z.ZodType, Output extends z.ZodType>(
  batch: Query<Input, Output>,
): Operation<Input, Output> {
  return { kind: "batch", ...batch, input: rejectUnknownFields(batch.input) };
}

/** If unknown fields were ignored, a misspelt `dryRun` or `hold` would make a real change. */
function rejectUnknownFields<Input extends z.ZodType>(input: Input): Input {
  return input instanceof z.ZodObject ? (input.strict() as z.ZodType as Input) : input;
}
