// Turns the HTTP requests on a run's sockets into calls to the broker.

import http from "node:http";
import type { Duplex } from "node:stream";
import { TLSSocket } from "node:tls";

import { chunk, sumBy } from "es-toolkit";
import { getStreamAsBuffer, MaxBufferError } from "get-stream";

import { formatBytes, LIMITS, tooLarge } from "@/lib/platform/limits";

import type { CallReply, Calls } from "../calls";
import { toErrorLine } from "./error-line";

type CallFailure = Extract<CallReply, { error: unknown }>["error"];
type HttpReply = { status: number; reason: string; headers: [string, string][]; body: string };

const MAX_HEADER_BYTES = 64_000;

export const ONLY_HTTP =
  "A skill's sockets carry only HTTP and HTTPS requests. For a database or mail, use a connection.";

/** The server never listens: it is handed each connection. `onFailure` is told why a request failed. */
export function createHttpServer(calls: Calls, onFailure: (message: string) => void): http.Server {
  const busy = new Set<Duplex>();
  const fail = (socket: Duplex, error: CallFailure) => {
    onFailure(error.message);
    socket.end(toErrorLine(error));
  };
  const refuse = (_cause: unknown, socket: Duplex) =>
    fail(socket.resume(), { code: "permission_denied", message: ONLY_HTTP });

  async function serve(request: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    const abandoned = new AbortController();
    response.on("close", () => abandoned.abort());
    const release = await calls.takeSlot();
    const reply = await forward(request, calls, abandoned.signal).finally(release);
    // A timeout is the client's own. In a replay the client must come to it again.
    if (!reply || ("error" in reply && reply.error.code === "timeout")) return;
    if ("error" in reply) return fail(request.resume().socket, reply.error);
    if (sumBy([...busy], (socket) => socket.writableLength) > LIMITS.runUnreadBytes) {
      const message = `The run has left more than ${formatBytes(LIMITS.runUnreadBytes)} of answers unread.`;
      return fail(request.socket, { code: "too_large", message });
    }
    const { status, reason, headers, body } = reply.value as HttpReply;
    Object.assign(response, { statusCode: status, statusMessage: reason, sendDate: false });
    for (const [name, value] of headers) response.appendHeader(name, value);
    response.end(Buffer.from(body, "base64"));
  }

  return http
    .createServer({ maxHeaderSize: MAX_HEADER_BYTES, keepAliveTimeout: 0 }, (request, response) => {
      const { socket } = request;
      // Pipelined requests would pile up in the worker's memory.
      if (busy.has(socket)) return void socket.destroy();
      busy.add(socket);
      const free = () => busy.delete(socket);
      response.once("finish", free).once("close", () => socket.destroyed && free());
      serve(request, response).catch(() => socket.destroy());
    })
    .on("upgrade", refuse)
    .on("connect", refuse)
    .on("clientError", (error: NodeJS.ErrnoException, socket) => {
      const isOtherProtocol = error.code?.startsWith("HPE_") && error.code !== "HPE_INVALID_EOF_STATE";
      if (isOtherProtocol && socket.writable) refuse(error, socket);
      else socket.destroy();
    });
}

async function forward(request: http.IncomingMessage, calls: Calls, abandoned: AbortSignal) {
  const { socket, method, rawHeaders } = request;
  const serverName = socket instanceof TLSSocket && socket.servername;
  const origin = URL.parse(`${socket instanceof TLSSocket ? "https" : "http"}://${request.headers.host}`);
  if (!origin || (serverName && serverName.toLowerCase() !== origin.hostname.replace(/\.$/, "")))
    return failed("invalid_input", "A request's Host header must name the host that it is sent to.");
  // A client that takes the broker for a proxy sends the whole address.
  const url = request.url!.startsWith("/") ? origin.origin + request.url : request.url;

  // The stream must outlive a body that is too large, for the client to be told so.
  const chunks = request.iterator({ destroyOnReturn: false });
  const body = await getStreamAsBuffer(chunks, { maxBuffer: LIMITS.callBytes }).catch((error: unknown) => {
    if (!(error instanceof MaxBufferError)) throw error;
  });
  if (!body) return failed("too_large", tooLarge("The request", LIMITS.callBytes).message);
  const args = { method, url, headers: chunk(rawHeaders, 2), body: body.toString("base64") };
  return calls.answer("http", args, abandoned);
}

const failed = (code: CallFailure["code"], message: string): CallReply => ({ error: { code, message } });
