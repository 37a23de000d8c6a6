// Names for the codes that audit events store.

import type { ErrorCode } from "@/lib/platform/errors/errors";
import { type Message, msg } from "@/lib/platform/messages/message";

/** By the name that the log stores. "Skillyard" itself needs no translation. */
export const SYSTEM_ACTORS: Record<string, Message> = {
  anonymous: msg("actor_anonymous", "An anonymous user"),
  "single sign-on": msg("actor_single_sign_on", "Single sign-on"),
  "skillyard admin": msg("actor_command_line", "The admin command line"),
  "skillyard demo": msg("actor_demo", "The demo"),
};

export const REFUSAL_LABELS: Record<ErrorCode, Message> = {
  bad_request: msg("refused_bad_request", "Bad request"),
  unauthenticated: msg("refused_unauthenticated", "Authentication failed"),
  forbidden: msg("refused_forbidden", "Permission denied"),
  not_found: msg("refused_not_found", "Not found"),
  method_not_allowed: msg("refused_method", "Method not allowed"),
  conflict: msg("refused_conflict", "Conflicts with the current state"),
  unavailable: msg("refused_unavailable", "Unavailable"),
  version_exists: msg("refused_version_exists", "Version already exists"),
  already_decided: msg("refused_already_decided", "Already decided"),
  approval_expired: msg("refused_approval_expired", "Approval request expired"),
  digest_mismatch: msg("refused_digest_mismatch", "Changed since it was viewed"),
  idempotency_mismatch: msg("refused_idempotency", "Idempotency key already used"),
  too_large: msg("refused_too_large", "Too large"),
  invalid_input: msg("refused_invalid_input", "Invalid input"),
  invalid_skill: msg("refused_invalid_skill", "Invalid skill"),
  git_failed: msg("refused_git_failed", "Git failed"),
  rate_limited: msg("refused_rate_limited", "Too many requests"),
  internal: msg("refused_internal", "Internal error"),
};

/** A code that has no label, from another release or a tampered event, is shown as it is. */
export function labelIn(labels: Record<string, Message>, code: string): Message | string {
  return Object.hasOwn(labels, code) ? labels[code]! : code;
}
