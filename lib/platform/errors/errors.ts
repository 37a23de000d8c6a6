import { type Message, msg, sentences, verbatim } from "@/lib/platform/messages/message";
import { inEnglish } from "@/lib/platform/messages/translator";

/** Every code that a caller can meet, with its HTTP status. Programs match on these, so they never change. */
export const ERROR_STATUS = {
  bad_request: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  method_not_allowed: 405,
  conflict: 409,
  unavailable: 409,
  version_exists: 409,
  already_decided: 409,
  approval_expired: 409,
  digest_mismatch: 409,
  idempotency_mismatch: 409,
  too_large: 413,
  invalid_input: 422,
  invalid_skill: 422,
  git_failed: 422,
  rate_limited: 429,
  internal: 500,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

export interface FieldError {
  field: string;
  message: Message;
}

/** An expected error, with a message for the caller. Any other error is a fault, and its text is never shown. */
export class Refusal extends Error {
  constructor(
    readonly code: ErrorCode,
    readonly reason: Message,
    readonly fields: FieldError[] = [],
  ) {
    super(inEnglish(reason));
  }
}

/** The machine or the settings keep Skillyard from working. The message tells its operator what to change. */
export class SetupError extends Error {}

/** The errors as one message, each after its field's name. There must be at least one. */
export function fieldsMessage(fields: FieldError[]): Message {
  const [first, ...rest] = fields.map(({ field, message }) =>
    field ? msg("invalid_field", "{field}: {problem}", { field, problem: message }) : message,
  );
  return sentences(first ?? verbatim(""), ...rest);
}

export function invalidInput(fields: FieldError[]): Refusal {
  return new Refusal(
    "invalid_input",
    msg("invalid_input", "{problems}", { problems: fieldsMessage(fields) }),
    fields,
  );
}

export function messageOf(error: unknown): string {
  // When every address of a host fails, Node throws an AggregateError that has no message of its own.
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

/** An error's message for a person: a refusal's own, or else the text of whatever raised it. */
export function reasonOf(error: unknown): Message {
  return error instanceof Refusal ? error.reason : verbatim(messageOf(error));
}

/** For `catch`: returns a refusal, and rethrows any other error. */
export function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  throw error;
}

export function notFound(name: string): Message {
  return msg("not_found", "{name} was not found.", { name });
}
