import { messageOf, Refusal } from "@/lib/base/errors";
import { isObject } from "@/lib/base/json";
import { formatBytes, LIMITS, tooLarge } from "@/lib/base/limits";
import { readUpTo } from "@/lib/base/streams";
import { decodeText } from "@/lib/base/text";
import type { Operation } from "@/lib/kernel/operation";

// A client may write each character of a run's input as a six-byte escape, and its files are in base64. The
// operation has the exact limits.
export const MAX_JSON_BYTES = 3 * LIMITS.runInputBytes + 1.4 * LIMITS.runInputFileBytes;

/** Gathers an operation's input from the query string, the body and the headers. */
export async function inputOfRequest(
  request: Request,
  { input }: Operation,
): Promise<Record<string, unknown>> {
  const query = Object.fromEntries(
    [...new URL(request.url).searchParams].filter(([, value]) => value !== ""),
  );
  const declaredBytes = Number(request.headers.get("content-length"));
  if ("archive" in input.shape) {
    if (declaredBytes > LIMITS.uploadBytes) throw tooLarge("The upload", LIMITS.uploadBytes);
    // Still unread: the operation reads it once it has authorized the caller.
    return { ...query, archive: request.body };
  }
  // Some clients send this header with every call.
  const idempotencyKey = "idempotencyKey" in input.shape && request.headers.get("idempotency-key");
  return { ...query, ...(await readJsonBody(request)), ...(idempotencyKey && { idempotencyKey }) };
}

async function readJsonBody({ body }: Request): Promise<object> {
  if (!body) return {};
  const bytes = await readUpTo(MAX_JSON_BYTES, body, "The request").catch((error: unknown) => {
    throw error instanceof Refusal && error.code === "too_large"
      ? new Refusal(
          "too_large",
          `The request is too large. A run's input may have ${formatBytes(LIMITS.runInputBytes)}, and its files ${formatBytes(LIMITS.runInputFileBytes)}.`,
        )
      : error;
  });
  const text = decodeText(new Uint8Array(bytes));
  if (text === null) throw new Refusal("bad_request", "The body is not UTF-8. Send JSON.");
  let parsed: unknown;
  try {
    parsed = JSON.parse(text.trim() || "{}");
  } catch (error) {
    throw new Refusal("bad_request", `The body is not valid JSON: ${messageOf(error)}.`);
  }
  if (!isObject(parsed)) throw new Refusal("bad_request", "The body must be a JSON object.");
  return parsed;
}
