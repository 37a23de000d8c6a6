// HTTP_PROXY, HTTPS_PROXY and NO_PROXY, for every request that Skillyard makes.

import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import net from "node:net";
import { unescape } from "node:querystring";
import tls from "node:tls";

import type { Dispatcher } from "undici";

import { messageOf, SetupError } from "@/lib/platform/errors/errors";
import { type Message, msg } from "@/lib/platform/messages/message";
import { inEnglish } from "@/lib/platform/messages/translator";

import { isAllowed, isLoopback } from "./addresses";
import { type Destination, hostAndPort, webDestinationOf } from "./destination";

const TUNNEL_TIMEOUT_MS = 15_000;

export class ProxyError extends Error {
  constructor(readonly reason: Message) {
    super(inEnglish(reason));
  }
}

function readVariable(name: string): string {
  return (process.env[name.toLowerCase()] || process.env[name] || "").trim();
}

/** The proxy that a request to this address goes through; null if it goes directly. */
export function proxyFor(url: URL): URL | null {
  const name = url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const written = readVariable(name);
  const target = webDestinationOf(url);
  if (!written || isExempt(target)) return null;
  const proxy = URL.parse(written.includes("://") ? written : `http://${written}`);
  if (!proxy) throw new SetupError(`${name} must be an address, such as http://proxy.example.com:3128.`);
  // A proxy on another machine would connect to its own loopback address instead of ours.
  return isLoopback(target.host) && !isLoopback(webDestinationOf(proxy).host) ? null : proxy;
}

/** An entry of NO_PROXY is `*`, a domain with its subdomains, an address or a CIDR range, and may have a port. */
function isExempt({ host, port }: Destination): boolean {
  const entries = readVariable("NO_PROXY")
    .toLowerCase()
    .split(/[\s,]+/);
  if (entries.includes("*")) return true;
  if (net.isIP(host)) return isAllowed({ host, port, address: host }, entries);
  return entries.some((entry) => {
    const domain = entry.replace(/^\*?\.?/, ".");
    return `.${host}`.endsWith(domain) || `.${host}:${port}`.endsWith(domain);
  });
}

function authorizationFor(proxy: URL): Record<string, string> {
  // Checked here and not in `proxyFor`, because git can use a SOCKS proxy.
  if (!/^https?:$/.test(proxy.protocol))
    throw new SetupError("HTTP_PROXY and HTTPS_PROXY must start with http:// or https://.");
  const credentials = Buffer.from(unescape(`${proxy.username}:${proxy.password}`)).toString("base64");
  return proxy.username ? { "Proxy-Authorization": `Basic ${credentials}` } : {};
}

/** A request to the proxy itself. `path` is a whole URL or, for CONNECT, a host and port. */
export function requestToProxy(
  proxy: URL,
  options: Omit<http.RequestOptions, "headers"> & { headers: http.OutgoingHttpHeaders },
): http.ClientRequest {
  const { host, port } = webDestinationOf(proxy);
  const headers = { ...options.headers, ...authorizationFor(proxy) };
  // Otherwise Node would check the proxy's certificate against the Host header.
  const servername = net.isIP(host) ? "" : host;
  const { request } = proxy.protocol === "https:" ? https : http;
  return request({ ...options, host, port, servername, headers, agent: false });
}

export async function openTunnel(proxy: URL, target: Destination, signal?: AbortSignal) {
  const path = hostAndPort(target);
  const options = { method: "CONNECT", path, headers: { Host: path }, signal, timeout: TUNNEL_TIMEOUT_MS };
  const request = requestToProxy(proxy, options);
  request.on("error", () => {}).on("timeout", () => request.destroy(new Error("timed out")));
  const [response, socket] = (await once(request.end(), "connect").catch((error: unknown) => {
    throw new ProxyError(
      msg("proxy_unreachable", "The proxy {proxy} can't be reached ({cause}).", {
        proxy: proxy.host,
        cause: messageOf(error),
      }),
    );
  })) as [http.IncomingMessage, net.Socket];
  if (response.statusCode === 200) return socket.setTimeout(0).on("error", () => {});
  socket.destroy();
  throw new ProxyError(
    msg("proxy_refused", "The proxy {proxy} responded with status {status} to a request for {target}.", {
      proxy: proxy.host,
      status: response.statusCode!,
      target: path,
    }),
  );
}

/** Starts TLS with `host` inside a tunnel. */
export function secureTunnel(socket: net.Socket, host: string): tls.TLSSocket {
  return tls.connect({ socket, host, servername: net.isIP(host) ? undefined : host });
}

/** For libraries that take an agent for their https requests. */
export class ProxyAwareAgent extends https.Agent {
  override createConnection(...[options, done]: Parameters<https.Agent["createConnection"]>) {
    const target = { host: options.host!, port: Number(options.port) };
    const proxy = proxyFor(new URL(`https://${hostAndPort(target)}`));
    if (!proxy) return super.createConnection(options, done);
    openTunnel(proxy, target).then(
      (socket) => done!(null, secureTunnel(socket, target.host)),
      (error: Error) => done!(error, undefined as never),
    );
    return undefined;
  }
}

const dispatchers = new Map<string, Dispatcher>();

/** `fetch` for URLs that an operator chose. Node's `fetch` ignores proxies. undici is loaded only if one is set. */
export async function fetchThroughProxy(
  address: string | URL | Request,
  init?: RequestInit,
): Promise<Response> {
  const url = new URL(address instanceof Request ? address.url : address);
  const proxy = proxyFor(url);
  if (!proxy) return fetch(address, init);
  const { default: undici } = await import("undici");
  const dispatcher =
    dispatchers.get(proxy.href) ??
    new undici.ProxyAgent({ uri: proxy.origin, headers: authorizationFor(proxy), proxyTunnel: false });
  dispatchers.set(proxy.href, dispatcher);
  return undici.fetch(url, { ...(init as object), dispatcher }) as unknown as Promise<Response>;
}
