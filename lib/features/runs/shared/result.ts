import { validateAgainst } from "@/lib/engine/bundle/schema/schema";
import { type Failure, failure } from "@/lib/engine/sandbox/failure";
import type { SandboxOutcome } from "@/lib/engine/sandbox/run-in-sandbox";
import { type FieldError, fieldsMessage } from "@/lib/platform/errors/errors";
import {
  cloneJson,
  findOversizedNumber,
  isObject,
  type Json,
  type JsonObject,
  objectFrom,
  OVERSIZED_NUMBER,
  stringifyJson,
} from "@/lib/platform/json/json";
import { type Message, msg, verbatim } from "@/lib/platform/messages/message";

import type { RunResult } from "./stored-fields";

export function textResult(content: string): RunResult {
  return { status: "success", content, data: null };
}

export interface RunOutcome {
  status: "succeeded" | "failed" | "timed_out";
  result: RunResult | null;
  error: Failure | null;
}

export function toOutcome(outcome: SandboxOutcome, returns: JsonObject | null): RunOutcome {
  if ("failure" in outcome) {
    return {
      status: outcome.failure.code === "timeout" ? "timed_out" : "failed",
      result: null,
      error: outcome.failure,
    };
  }
  const result: RunResult =
    "text" in outcome ? { status: "success", content: outcome.text, data: null } : toResult(outcome.value);
  if (result.status === "error")
    return { status: "failed", result, error: failure("skill_error", reasonGiven(result)) };
  const error = checkData(result.data, returns);
  // A result that fails its schema is kept for the skill's owner to see, but marked as an error.
  return error
    ? { status: "failed", result: { ...result, status: "error" }, error }
    : { status: "succeeded", result, error };
}

/** The whole value is the data, unless it is an envelope: an object whose `status` is `success` or `error`. */
function toResult(value: Json): RunResult {
  if (!isObject(value) || (value.status !== "success" && value.status !== "error")) {
    return { status: "success", content: null, data: value };
  }
  const { status, content = null } = value;
  const rest = objectFrom(Object.entries(value).filter(([key]) => key !== "status" && key !== "content"));
  const keys = Object.keys(rest);
  return {
    status,
    content: content === null || typeof content === "string" ? content : stringifyJson(content),
    data: keys.length === 1 && keys[0] === "data" ? (rest.data ?? null) : rest,
  };
}

function reasonGiven({ content, data }: RunResult): Message {
  const stated = [content, ...(isObject(data) ? [data.message, data.error] : [])].find(
    (text) => typeof text === "string",
  );
  return stated ? verbatim(stated) : msg("skill_reported_error", "The skill reported an error.");
}

const MAX_LISTED_ERRORS = 20;

/** How data fails its schema. A long list can fail in every item, so only the first errors are named. */
export function describeMismatch(errors: FieldError[]): Message {
  return fieldsMessage(errors.slice(0, MAX_LISTED_ERRORS));
}

function checkData(data: Json, returns: JsonObject | null): Failure | null {
  const oversized = findOversizedNumber(data);
  if (oversized)
    return failure(
      "invalid_output",
      fieldsMessage([{ field: ["data", ...oversized].join("."), message: OVERSIZED_NUMBER }]),
    );
  // Validation fills in defaults, so it gets a copy: the result must stay as the skill returned it.
  const errors = returns ? validateAgainst(returns, cloneJson(data)) : [];
  return errors.length > 0
    ? failure(
        "invalid_output",
        msg("result_mismatch", "The result doesn't match the skill's \"returns\": {problems}", {
          problems: describeMismatch(errors),
        }),
      )
    : null;
}
