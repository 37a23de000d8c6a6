import type { LookupAddress } from "node:dns";

import type { z } from "zod";

import type { Manifest } from "@/lib/engine/bundle/manifest/manifest";
import { CallError, type Caller } from "@/lib/engine/sandbox/channel";
import { fieldsMessage } from "@/lib/platform/errors/errors";
import { fieldErrors, plainMessages } from "@/lib/platform/errors/zod-errors";
import type { Json } from "@/lib/platform/json/json";
import { type Message, msg } from "@/lib/platform/messages/message";
import type { Destination } from "@/lib/platform/network/destination";
import { blockedReason, lookUp } from "@/lib/platform/network/private-hosts";

import type { UndoneStatement } from "./approval/journal-entry";
import type { Connection, ConnectionService } from "./connection";
import type { Content } from "./content/content";
import type { Effect } from "./effect";
import type { Receipt } from "./receipt";

/** Converts between what a skill is sent and the data in it: a response's JSON, or a statement's rows. */
export interface AnswerFormat {
  read: (reply: Json) => Json;
  /** `like` is a real reply to take everything else from. */
  write: (data: Json, options: { status?: number; like?: Json }) => Json;
}

/** A call whose arguments are parsed, but which has not been sent yet. */
export interface CapabilityRequest
  extends Pick<Effect, "capability" | "targets">, Partial<Pick<Effect, "action" | "detail" | "times">> {
  /** For an effect: all that it carries. */
  content?: () => Content[];
  /** For an effect whose answer later effects can depend on. */
  answers?: AnswerFormat;
  /** For a read that changes its database session, so that an earlier answer can't replace it. */
  changesSession?: boolean;
  /** The connection to use. */
  through?: { service: ConnectionService; name: string | null };
  /** What the skill receives in a dry run, where the effect is not sent. */
  dryRunReply?: Json;
  /** Does every check that needs no sending. Returns a function that sends the request and updates the receipt. */
  prepare: (connection: Connection) => Promise<(receipt: Receipt, undone?: UndoneStatement) => Promise<Json>>;
}

export interface CallContext {
  manifest: Manifest;
  /** Aborted when the run is being killed. */
  stopped: AbortSignal;
  caller?: Caller;
  /** The only way to perform a request. */
  submit: (request: CapabilityRequest) => Promise<Json>;
}

export function parseCallArgs<Schema extends z.ZodType>(schema: Schema, args: unknown): z.output<Schema> {
  const parsed = schema.safeParse(args, { error: plainMessages });
  if (!parsed.success)
    throw new CallError("invalid_input", fieldsMessage(fieldErrors(parsed.error).slice(0, 10)));
  return parsed.data;
}

export const permissionDenied = (reason: Message) => new CallError("permission_denied", reason);

/** Connect only to the addresses returned: a second DNS lookup could give an address that was not checked. */
export async function resolveAllowedAddresses(
  destination: Destination,
): Promise<[LookupAddress, ...LookupAddress[]]> {
  const [first, ...others] = await lookUp(destination.host);
  if (!first)
    throw new CallError(
      "failed",
      msg("call_host_not_found", "The host {host} could not be found.", { host: destination.host }),
    );
  const block = blockedReason(destination, [first, ...others]);
  if (block) throw permissionDenied(block);
  return [first, ...others];
}
