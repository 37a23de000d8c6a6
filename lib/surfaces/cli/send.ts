// Node's `fetch` takes longer to load than the rest of a short command takes to run.

import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";

import { SetupError } from "@/lib/platform/errors/errors";
import { ProxyAwareAgent, proxyFor, requestToProxy } from "@/lib/platform/network/proxy";
import { version } from "@/package.json";

/** Longer than the server lets a call wait for a run. */
const SILENCE_MS = 360_000;

const secureAgent = new ProxyAwareAgent({ keepAlive: true });

interface Sent {
  method?: string;
  headers?: Record<string, string>;
  body?: Blob;
  signal?: AbortSignal;
}

export interface Received {
  status: number;
  mediaType: string;
  body: Readable;
}

/** Sends a request to the server at `url`, and explains a failure to reach it. A redirect is never followed. */
export async function send(url: string, path: string, { body, ...options }: Sent = {}): Promise<Received> {
  const headers = {
    ...options.headers,
    ...(body && { "content-length": body.size }),
    ...(body?.type && { "content-type": body.type }),
    "accept-encoding": "gzip",
    "user-agent": `skillyard/${version}`,
  };
  const request = open(new URL(url + path), { ...options, headers });
  request.on("error", () => {}).setTimeout(SILENCE_MS, () => request.destroy(new Error("timed out")));
  if (body) pipeline(body.stream() as AsyncIterable<Uint8Array>, request).catch(() => {});
  else request.end();
  const [response] = (await once(request, "response").catch(() => {
    throw unreachable(url);
  })) as [http.IncomingMessage];
  // The rest of a refused upload is not sent.
  response.on("end", () => request.writableEnded || request.destroy());

  const { statusCode: status = 0, headers: answered } = response;
  if (status >= 300 && status < 400) {
    request.destroy();
    const target = URL.parse(answered.location ?? "", url)?.origin ?? url;
    throw new SetupError(
      `The server at ${url} redirects to ${target}. Set SKILLYARD_URL to Skillyard's own address.`,
    );
  }
  const mediaType = answered["content-type"] ?? "";
  if (answered["content-encoding"] !== "gzip") return { status, mediaType, body: response };
  const unzipped = (await import("node:zlib")).createGunzip();
  pipeline(response, unzipped).catch(() => {});
  return { status, mediaType, body: unzipped };
}

function open(url: URL, options: Parameters<typeof requestToProxy>[1]): http.ClientRequest {
  const proxy = proxyFor(url);
  if (url.protocol === "https:") return https.request(url, { ...options, agent: secureAgent });
  if (!proxy) return http.request(url, options);
  return requestToProxy(proxy, {
    ...options,
    path: url.href,
    headers: { ...options.headers, Host: url.host },
  });
}

function unreachable(url: string): SetupError {
  const proxy = proxyFor(new URL(url));
  return new SetupError(
    proxy
      ? `Skillyard can't be reached at ${url} through the proxy ${proxy.host}. Check the proxy's address and password, or add the server to NO_PROXY.`
      : `Skillyard doesn't answer at ${url}. Start it, or set SKILLYARD_URL.`,
  );
}
