import type { LookupAddress } from "node:dns";
import type { LookupFunction } from "node:net";

import { CallError } from "@/lib/engine/sandbox/channel";
import { messageOf } from "@/lib/platform/errors/errors";
import { LIMITS, tooLarge } from "@/lib/platform/limits";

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
export function callFailed(what: string, error: unknown, trustAdvice?: string): CallError {
  if (error instanceof CallError) return error;
  const reason = messageOf(error).slice(0, 500);
  const advice = trustAdvice && UNTRUSTED_CERTIFICATE.test(messageOf(error)) ? `. ${trustAdvice}` : "";
  return new CallError("failed", `${what} failed: ${reason}${advice}`);
}

export function answerTooLarge(): CallError {
  return new CallError("too_large", tooLarge("response", LIMITS.callBytes).message);
}
