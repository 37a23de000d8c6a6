import { createInterface } from "node:readline";
import type { Readable } from "node:stream";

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
  /** With `isDownload`, the call returns the body as a `Readable`. */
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
      return send(url, `/api/v1${path}`, { method, headers, body, signal });
    };
    const token = await currentToken(server);
    let response = await sendWith(token);
    // This machine's clock may have been changed, so that an expired token looks valid.
    if (response.status === 401 && server.grant) {
      response.body.destroy();
      response = await sendWith(await currentToken(server, token));
    }
    const { status, mediaType } = response;
    if (isDownload && status < 300) return response.body as never;
    const isJson = mediaType.includes("json");
    const answer = isJson && (await readResult(response.body, onProgress).catch(() => null));
    if (!answer) response.body.destroy();
    if (status === 401 && server.grant) throw loginEnded(url);
    if (!isJson)
      throw new SetupError(`The server at ${url} is not Skillyard (status ${status}). Check SKILLYARD_URL.`);
    if (!answer)
      throw new SetupError("The connection broke before Skillyard had answered. It is safe to try again.");
    if ("code" in answer) throw refuse((answer as Problem).code, (answer as Problem).detail);
    return answer as never;
  };
}

async function readResult(
  input: Readable,
  onProgress?: (progress: Progress) => void,
): Promise<object | null> {
  for await (const line of createInterface({ input })) {
    const message = parseJson(line) as { progress?: Progress };
    if (!message.progress) return message;
    onProgress?.(message.progress);
  }
  return null;
}
