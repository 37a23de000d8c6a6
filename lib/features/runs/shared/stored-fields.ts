// The JSON that a run stores. A preview and a chain's pins go into digests, so their parsed values must never change,
// except for the wording of messages, which digests leave out.

import { z } from "zod";

import { type Effect, effectFields, effectSchema } from "@/lib/engine/capabilities/effect";
import { type Failure, FAILURE_CODES } from "@/lib/engine/sandbox/failure";
import type { EffectRow } from "@/lib/platform/database/database";
import type { ErrorCode } from "@/lib/platform/errors/errors";
import { anyJson, anyJsonObject, readStored } from "@/lib/platform/json/stored-json";
import { messageView } from "@/lib/platform/messages/message-view";
import { storedMessage } from "@/lib/platform/messages/stored";

export const runResult = z.object({
  status: z.enum(["success", "error"]),
  content: z.string().nullable(),
  data: anyJson,
  stale: z.literal(true).optional(),
});
export type RunResult = z.output<typeof runResult>;

export const runError = z.object({
  code: z.enum(FAILURE_CODES),
  message: storedMessage,
  advice: storedMessage,
});

export const runErrorView = runError.extend({ message: messageView, advice: messageView });

/** SQL reads the code from a column of its own. */
export function toErrorColumns(error: Failure | null): { error: string | null; errorCode: string | null } {
  return { error: error && JSON.stringify(error), errorCode: error?.code ?? null };
}

export const inputAdjustments = z.array(
  z.object({
    field: z.string(),
    change: z.enum(["converted", "default", "omitted"]),
    from: anyJson.optional(),
  }),
);

/** Where a degraded run's result came from. `run` is the fallback skill's run, or the run whose result was cached. */
export const fallbackUsed = z.object({
  kind: z.enum(["skill", "cache", "message"]),
  run: z.string().nullable(),
});
export type FallbackUsed = z.output<typeof fallbackUsed>;

export function effectOf({ capability, targets, action, detail, times, fields }: EffectRow): Effect {
  return {
    capability,
    targets,
    action,
    detail,
    times,
    ...(fields && { fields: readStored(effectFields, fields) }),
  };
}

/** When a run asks again, `change` marks the effects that were not approved before, and `was` is what was approved. */
export const previewedEffect = effectSchema.extend({
  change: z.enum(["changed", "new"]).optional(),
  was: effectSchema.optional(),
});

export const boundPackages = z.array(
  z.object({ ecosystem: z.enum(["python", "npm"]), versions: z.array(z.string()), digest: z.string() }),
);

/** The effects that a dry run found, without those that the run has already had. */
export const preview = z.object({
  /** If false, `reason` says why, and the run pauses at the first effect that is not listed. */
  complete: z.boolean(),
  reason: storedMessage.nullable(),
  effects: z.array(previewedEffect),
  /** How many times the run has asked, if more than once. */
  round: z.number().optional(),
  /** How many of the run's effects came before this request. */
  effectsBefore: z.number().optional(),
  /** The digest of the stored answers that the run will be given again. */
  journalDigest: z.string().optional(),
  /** The packages that the approved run gets, with the digest of each recorded resolution. */
  packages: boundPackages.optional(),
});
export type Preview = z.output<typeof preview>;

/** A deprecated skill's schema, and the templates that make its replacement's input. */
const redirect = z.object({ schema: anyJsonObject, mapping: anyJsonObject });
export type Redirect = z.output<typeof redirect>;

const pin = z.union([
  z.object({
    versionId: z.string(),
    digest: z.string(),
    namespace: z.string(),
    isHighRisk: z.boolean(),
    redirects: z.array(redirect),
    redirectedFrom: z.string().nullable(),
  }),
  // The skill can't run, and the chain may not need it.
  z.object({ refusal: z.object({ code: z.custom<ErrorCode>(), message: storedMessage }) }),
]);
export type Pin = z.output<typeof pin>;

/** The version that each of a chain's steps runs, by the skill reference that the step names. */
export const chainPins = z.record(z.string(), pin);
export type Pins = z.output<typeof chainPins>;
