import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import v8 from "node:v8";

import { SetupError } from "@/lib/platform/errors/errors";
import type { Problem } from "@/lib/platform/errors/problem";
import { parseJson } from "@/lib/platform/json/parse-json";
import type { Progress } from "@/lib/platform/kernel/operation";

import { findServer } from "./credentials";
import { currentToken, loginEnded, notLoggedIn } from "./login/current-token";
import { send } from "./send";
import { refuse } from "./wording";

export type Api = <Answer>(
  route: string,
  /** With `isDownload`, the call returns the raw `Response`. */
  options?: {
    body?: Blob;
    isDownload?: boolean;
    signal?: AbortSignal;
    onProgress?: (progress: Progress) => void;
  },
) => Promise<Answer>;

/** Returns a function that calls routes such as "GET /skills", and throws the server's refusals. */
export function connect(server = findServer()): Api {
  const { url } = server;
  if (!server.token && !server.grant) throw notLoggedIn(url);

  return async (route, { body, onProgress, isDownload, signal } = {}) => {
    const [method, path] = route.split(" ");
    const accept = onProgress ? "application/x-ndjson" : "application/json";
    const sendWith = (token: string) => {
      const headers = { authorization: `Bearer ${token}`, accept };
      const sent = send(url, `/api/v1${path}`, { method, headers, body, signal });
      delayOptimizing();
      return sent;
    };
    const token = await currentToken(server);
    let response = await sendWith(token);
    // This machine's clock may have been changed, so that an expired token looks valid.
    if (response.status === 401 && server.grant) response = await sendWith(await currentToken(server, token));
    if (response.status === 401 && server.grant) throw loginEnded(url);
    if (isDownload && response.ok) return response as never;
    if (!/json/.test(response.headers.get("content-type") ?? "")) {
      throw new SetupError(
        `The server at ${url} is not Skillyard (status ${response.status}). Check SKILLYARD_URL.`,
      );
    }
    const answer = await readResult(response, onProgress).catch(() => null);
    if (!answer)
      throw new SetupError("The connection broke before Skillyard had answered. It is safe to try again.");
    if ("code" in answer) throw refuse((answer as Problem).code, (answer as Problem).detail);
    return answer as never;
  };
}

/**
 * Node's HTTP parser is WebAssembly. V8 would optimize it at once, which is a third of a short command's work. Call
 * this after `fetch`, because Node's own modules load without their cached code once a flag has changed.
 */
function delayOptimizing(): void {
  v8.setFlagsFromString("--wasm-tiering-budget=100000000");
}

async function readResult(
  response: Response,
  onProgress?: (progress: Progress) => void,
): Promise<object | null> {
  const input = Readable.fromWeb(response.body as Parameters<typeof Readable.fromWeb>[0]);
  for await (const line of createInterface({ input })) {
    const message = parseJson(line) as { progress?: Progress };
    if (!message.progress) return message;
    onProgress?.(message.progress);
  }
  return null;
}
