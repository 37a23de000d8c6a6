// Turns the HTTP requests on a run's sockets into calls to the broker.

import http from "node:http";
import type { Duplex } from "node:stream";
import { TLSSocket } from "node:tls";

import { chunk, sumBy } from "es-toolkit";

import { formatBytes, LIMITS, tooLarge } from "@/lib/platform/limits";
import { type Message, msg } from "@/lib/platform/messages/message";

import type { CallReply, Calls } from "../calls";
import { type Caller, CallError, type ResponseHead } from "../channel";
import { readBody, type Reserve } from "../large-bodies";
import { toErrorLine } from "./error-line";
import { ResponseWriter } from "./response-writer";

type CallFailure = Extract<CallReply, { error: unknown }>["error"];

const MAX_HEADER_BYTES = 64_000;

export const ONLY_HTTP = msg(
  "socket_only_http",
  "A skill's sockets support only HTTP and HTTPS requests. For a database or mail, use a connection.",
);
const NOT_ENCODED = msg(
  "http_url_not_encoded",
  "The request's URL contains a space or a non-ASCII character. Percent-encode it.",
);

/** The server never listens: it is handed each connection. `onFailure` is told why a request failed. */
export function createHttpServer(calls: Calls, onFailure: (message: string) => void): http.Server {
  const answering = new WeakSet<Duplex>();
  const unread = new Set<http.ServerResponse>();
  const fail = (socket: Duplex, error: CallFailure, isSilent = false) => {
    onFailure(error.message);
    socket.end(isSilent ? "" : toErrorLine(error));
  };

  const refuse = (socket: Duplex, code: CallError["code"], reason: Message) =>
    fail(socket, calls.fail(new CallError(code, reason)).error);

  async function serve(request: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    const abandoned = new AbortController();
    unread.add(response);
    response.on("close", () => unread.delete(response) && abandoned.abort());
    const writer = new ResponseWriter(response);
    const caller = { abandoned: abandoned.signal, relay: writer.relay };
    let reply = await calls.largeRequests.use((reserve) => forward(request, calls, caller, reserve));
    if (sumBy([...unread], (each) => each.writableLength) > LIMITS.runUnreadBytes)
      reply = failed(
        calls,
        "too_large",
        msg("http_responses_unread", "The run has left more than {limit} of responses unread.", {
          limit: formatBytes(LIMITS.runUnreadBytes),
        }),
      );
    // A timeout is the client's own. In a replay the client must come to it again.
    if (!reply || ("error" in reply && reply.error.code === "timeout")) return;
    if ("error" in reply) {
      // aiohttp would report the line as an answer with status 400.
      const isSilent = response.headersSent || /\baiohttp\b/.test(request.headers["user-agent"] ?? "");
      return fail(request.resume().socket, reply.error, isSilent);
    }
    const { body, ...head } = reply.value as ResponseHead & { body: string };
    answering.delete(request.socket);
    writer.end(head, Buffer.from(body, "base64"));
  }

  return http
    .createServer({ maxHeaderSize: MAX_HEADER_BYTES, keepAliveTimeout: 0 }, (request, response) => {
      const { socket } = request;
      // Pipelined requests would pile up in the worker's memory.
      if (answering.has(socket)) return void socket.destroy();
      answering.add(socket);
      serve(request, response).catch(() => socket.destroy());
    })
    .on("connect", (_request, socket) => refuse(socket.resume(), "permission_denied", ONLY_HTTP))
    .on("clientError", ({ code = "" }: NodeJS.ErrnoException, socket) => {
      if (!socket.writable || !code.startsWith("HPE_") || code === "HPE_INVALID_EOF_STATE") socket.destroy();
      else if (code === "HPE_INVALID_URL") refuse(socket, "invalid_input", NOT_ENCODED);
      else refuse(socket, "permission_denied", ONLY_HTTP);
    });
}

async function forward(
  request: http.IncomingMessage,
  calls: Calls,
  caller: Caller,
  reserve: Reserve,
): Promise<CallReply | null> {
  const { socket, method, headers, rawHeaders } = request;
  // An offer of HTTP/2 can simply be passed over.
  if (headers.upgrade && headers.upgrade !== "h2c") return failed(calls, "permission_denied", ONLY_HTTP);
  const serverName = socket instanceof TLSSocket && socket.servername;
  const origin = URL.parse(`${socket instanceof TLSSocket ? "https" : "http"}://${headers.host}`);
  if (!origin || (serverName && serverName.toLowerCase() !== origin.hostname.replace(/\.$/, "")))
    return failed(
      calls,
      "invalid_input",
      msg("http_host_header_mismatch", "A request's Host header must match the host that it is sent to."),
    );
  // A client that takes the broker for a proxy sends the whole address.
  const url = request.url!.startsWith("/") ? origin.origin + request.url : request.url;

  // The stream must outlive a body that is too large, for the client to be told so.
  const body = await readBody(request.iterator({ destroyOnReturn: false }), reserve);
  if (!body) return failed(calls, "too_large", tooLarge("request", LIMITS.callBytes).reason);
  return calls.answer(
    "http",
    { method, url, headers: chunk(rawHeaders, 2), body: body.toString("base64") },
    caller,
  );
}

const failed = (calls: Calls, code: CallError["code"], reason: Message) =>
  calls.fail(new CallError(code, reason));
