import { mapValues, type Message, msg } from "@/lib/platform/messages/message";
import { inEnglish } from "@/lib/platform/messages/translator";

import { ADVICE, ADVICE_BY_CAUSE } from "./advice";

export type FailureCause = keyof typeof ADVICE_BY_CAUSE;
export type FailureCode = keyof typeof ADVICE;
export const FAILURE_CODES = Object.keys(ADVICE) as FailureCode[];

/** Why a run did not succeed. */
export type Failure = { code: FailureCode; message: Message; advice: Message };

const MAX_TEXT_LENGTH = 2000;

export function failure(code: FailureCode, message: Message, cause?: FailureCause): Failure {
  return {
    code,
    message: truncate(message),
    advice: cause ? ADVICE_BY_CAUSE[cause] : ADVICE[code],
  };
}

/** The values share one limit, since a message may hold many. */
function truncate(message: Message): Message {
  let left = MAX_TEXT_LENGTH;
  const text = mapValues(message, (value) => {
    const kept = value.slice(0, Math.max(left, 0));
    left -= value.length;
    return kept;
  });
  return left < 0 ? msg("text_truncated", "{text}… (truncated)", { text }) : message;
}

/** Replaces a failure's general advice with the advice for `cause`. Specific advice is kept. */
export function withCause(error: Failure, cause: FailureCause | null): Failure {
  const isGeneral = error.advice.key === ADVICE[error.code].key;
  return cause && isGeneral ? { ...error, advice: ADVICE_BY_CAUSE[cause] } : error;
}

/** For programs and the command line. */
export function failureInEnglish({ code, message, advice }: Failure) {
  return { code, message: inEnglish(message), advice: inEnglish(advice) };
}
