import type { LookupAddress } from "node:dns";
import type { LookupFunction } from "node:net";

import { CallError } from "@/lib/engine/sandbox/channel";
import { messageOf } from "@/lib/platform/errors/errors";
import { LIMITS, tooLarge } from "@/lib/platform/limits";
import { type Message, msg, type Param } from "@/lib/platform/messages/message";
import { ProxyError } from "@/lib/platform/network/proxy";

export const CONNECT_TIMEOUT_MS = 15_000;

/** Matched against the message, because nodemailer keeps nothing else of a TLS error. */
const UNTRUSTED_CERTIFICATE =
  /self.signed certificate|unable to (get|verify) .*certificate|certificate's altnames/;

/** A `lookup` option for sockets that skips DNS and gives only the checked addresses. */
export function pinnedLookup(addresses: [LookupAddress, ...LookupAddress[]]): LookupFunction {
  return (_host, { all }, found) =>
    all ? found(null, addresses) : found(null, addresses[0].address, addresses[0].family);
}

/** `trustAdvice` is added when the cause is a certificate that is not trusted. */
export function callFailed(
  error: unknown,
  describe: (cause: Param) => Message,
  trustAdvice?: Message,
): CallError {
  if (error instanceof CallError) return error;
  const failure = describe(error instanceof ProxyError ? error.reason : messageOf(error).slice(0, 500));
  return new CallError(
    "failed",
    trustAdvice && UNTRUSTED_CERTIFICATE.test(messageOf(error))
      ? msg("certificate_untrusted", "{failure}. {advice}", { failure, advice: trustAdvice })
      : failure,
  );
}

export function requestFailed({ host }: URL, error: unknown): CallError {
  return callFailed(error, (cause) =>
    msg("http_request_failed", "The request to {host} failed: {cause}", { host, cause }),
  );
}

export function connectingFailed(host: string, error: unknown, trustAdvice?: Message): CallError {
  return callFailed(
    error,
    (cause) => msg("database_connection_failed", "Connecting to {host} failed: {cause}", { host, cause }),
    trustAdvice,
  );
}

export function statementFailed(error: unknown): CallError {
  return callFailed(error, (cause) =>
    msg("sql_statement_failed", "The statement failed: {cause}", { cause }),
  );
}

export function answerTooLarge(): CallError {
  return new CallError("too_large", tooLarge("response", LIMITS.callBytes).reason);
}
