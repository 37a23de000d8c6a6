import { once } from "node:events";
import http from "node:http";
import { TLSSocket } from "node:tls";

import { attempt, compact, uniqBy } from "es-toolkit";
import { z } from "zod";

import { allowsHost } from "@/lib/engine/bundle/manifest/hosts";
import { CallError, type ResponseHead } from "@/lib/engine/sandbox/channel";
import type { LargeBodies } from "@/lib/engine/sandbox/large-bodies";
import { issue } from "@/lib/platform/errors/zod-errors";
import { type Json, stringifyJson } from "@/lib/platform/json/json";
import { parseJson } from "@/lib/platform/json/parse-json";
import { formatBytes, LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";
import { webDestinationOf } from "@/lib/platform/network/destination";
import { decodeText } from "@/lib/platform/text/text";

import type { Receipt } from "../receipt";
import { type AnswerFormat, type CallContext, permissionDenied, parseCallArgs } from "../request";
import { requestFailed } from "../sockets";
import { readAnswer, type Reader } from "./read-answer";
import { requestContent } from "./request-content";
import { prepareRoute } from "./web-route";

/** Never forwarded: they apply to one connection, and a different Host would reach another site at the same address. */
const HOP_HEADERS =
  /^(host|connection|keep-alive|transfer-encoding|te|upgrade|http2-settings|expect|proxy-.*)$/i;
/** Set by the broker. It asks for no compression, so that the size limit applies to what the skill receives. */
const BROKER_HEADERS = /^(content-length|accept-encoding)$/i;

const METHODS = http.METHODS.filter((method) => method !== "CONNECT" && method !== "TRACE");

const request = z.object({
  method: z
    .string()
    .refine(
      (method) => METHODS.includes(method),
      issue(msg("http_method_unsupported", "This HTTP method is not supported.")),
    ),
  url: z
    .url({ protocol: /^https?$/ })
    .max(16_000)
    .transform((url) => new URL(url)),
  headers: z.array(z.tuple([z.string(), z.string()])).max(200),
  body: z.string().transform((base64) => Buffer.from(base64, "base64")),
  timeoutSeconds: z.number().positive().nullish(),
});

type Reply = ResponseHead & { body: Buffer };

const JSON_ANSWERS: AnswerFormat = {
  read: (reply) =>
    attempt(() => parseJson(Buffer.from((reply as { body: string }).body, "base64").toString()))[1],
  write: (data, { status = 200 }) => ({
    status,
    reason: "Dry run",
    headers: [["Content-Type", "application/json"]],
    body: Buffer.from(stringifyJson(data)).toString("base64"),
  }),
};

/** S3's clients take a body that isn't XML for a server error, and send the request again. */
const S3_HEADER = /^x-amz-content-sha256$/i;
const EMPTY_ANSWER = { status: 200, reason: "Dry run", headers: [], body: "" };

function forwarded(headers: [string, string][]): [string, string][] {
  return headers.filter(([name]) => !HOP_HEADERS.test(name) && !BROKER_HEADERS.test(name));
}

/** A header that is given twice is sent twice. */
function toNodeHeaders(headers: [string, string][]): http.OutgoingHttpHeaders {
  const groups = uniqBy(headers, ([name]) => name.toLowerCase()).map(([name]) => [
    name,
    headers.flatMap(([other, value]) => (other.toLowerCase() === name.toLowerCase() ? value : [])),
  ]);
  return Object.fromEntries(groups) as http.OutgoingHttpHeaders;
}

/** Makes one request. A redirect is returned to the skill, whose client follows it with a new call. */
export function callHttp(
  args: unknown,
  { manifest, stopped, caller, submit }: CallContext,
  largeAnswers: LargeBodies,
): Promise<Json> {
  const parsed = parseCallArgs(request, args);
  const { method, url, headers, body } = parsed;
  // Some servers let a header override the method, which could turn a GET into a write.
  const onlyReads =
    ["GET", "HEAD", "OPTIONS"].includes(method) &&
    body.length === 0 &&
    !headers.some(([name]) => /^x-(http-method|method-override)/i.test(name));
  return submit({
    capability: onlyReads ? "http.get" : "http.send",
    targets: [url.origin],
    action: `${method} ${url.pathname}${url.search}`,
    detail: decodeText(body) ?? `${formatBytes(body.length)} that are not text`,
    content: () => requestContent({ ...parsed, headers: forwarded(headers) }),
    answers: JSON_ANSWERS,
    dryRunReply: headers.some(([name]) => S3_HEADER.test(name)) ? EMPTY_ANSWER : JSON_ANSWERS.write({}, {}),
    async prepare() {
      if (!allowsHost(manifest.grants.hosts, webDestinationOf(url)))
        throw permissionDenied(
          msg("host_not_declared", "{host} is not listed under permissions.hosts.", { host: url.host }),
        );
      const send = await prepareHttpRequest(parsed, AbortSignal.any(compact([stopped, caller?.abandoned])));
      return async (receipt) => {
        const reply = await largeAnswers
          .use((reserve) => send(receipt, { ...caller, reserve }))
          .catch((error: unknown) => {
            throw caller?.abandoned.aborted
              ? new CallError(
                  "timeout",
                  msg("http_timeout", "{host} did not respond in time.", { host: url.host }),
                )
              : error;
          });
        return { ...reply, body: reply.body.toString("base64") };
      };
    },
  });
}

export async function prepareHttpRequest(
  { method, url, headers, body, timeoutSeconds }: z.output<typeof request>,
  stopped: AbortSignal,
): Promise<(receipt: Receipt, reader?: Reader) => Promise<Reply>> {
  const open = await prepareRoute(url);
  const timeout = timeoutSeconds ? Math.ceil(Math.min(timeoutSeconds, LIMITS.runSeconds) * 1000) : undefined;
  return async (receipt, reader = {}) => {
    try {
      const outgoing = await open({
        method,
        headers: toNodeHeaders(forwarded(headers)),
        signal: stopped,
        timeout,
      });
      // The `timeout` option doesn't apply to a tunnel's socket, which is already open.
      if (timeout) outgoing.setTimeout(timeout);
      whenConnected(outgoing, () => receipt.settle("unknown"));
      // Node doesn't set Content-Length for the body of a DELETE or a GET.
      if (body.length > 0) outgoing.setHeader("Content-Length", body.length);
      const timedOut = new CallError(
        "timeout",
        msg("http_timeout", "{host} did not respond in time.", { host: url.host }),
      );
      outgoing
        .on("error", () => {})
        .on("timeout", () => outgoing.destroy(timedOut))
        .end(body);
      const [incoming] = (await once(outgoing, "response")) as [http.IncomingMessage];
      settleByStatus(receipt, incoming.statusCode ?? 0);
      outgoing.prependListener("timeout", () => incoming.destroy(timedOut));
      const head = {
        status: incoming.statusCode ?? 0,
        reason: incoming.statusMessage ?? "",
        headers: Object.entries(incoming.headersDistinct).flatMap(([name, values = []]) =>
          HOP_HEADERS.test(name) ? [] : values.map((value): [string, string] => [name, value]),
        ),
      };
      return { ...head, body: await readAnswer(incoming, head, reader) };
    } catch (error) {
      throw requestFailed(url, error);
    }
  };
}

/** Before the connection is made, no byte of the request has been sent. */
function whenConnected(outgoing: http.ClientRequest, then: () => void): void {
  outgoing.once("socket", (socket) => {
    if (socket instanceof TLSSocket) socket.once("secureConnect", then);
    else if (socket.connecting) socket.once("connect", then);
    else then();
  });
}

/** The gateway lost contact with the server behind it, which may have acted on the request. */
const GATEWAY_ERRORS = [502, 504];

function settleByStatus(receipt: Receipt, status: number): void {
  if (status < 400) receipt.settle("delivered");
  else
    receipt.settle(
      GATEWAY_ERRORS.includes(status) ? "unknown" : "failed",
      msg("http_error_status", "The server responded with status {status}.", { status }),
    );
}
