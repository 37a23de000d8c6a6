// Inside the jail: `fetch` for a run that has no sockets. Redirects are followed here, so that the broker checks each.

import zlib from "node:zlib";

import { call } from "./channel";
import { withExactJson } from "./socket-fetch";

const MAX_REDIRECTS = 20;
const REDIRECTS = [301, 302, 303, 307, 308];
const WITHOUT_BODY = [204, 205, 304];

interface Reply {
  status: number;
  reason: string;
  headers: [string, string][];
  body: string;
}

export async function brokeredFetch(...args: Parameters<typeof fetch>): Promise<Response> {
  const request = new Request(...args);
  const headers = new Headers(request.headers);
  let [url, method] = [new URL(request.url), request.method];
  let body = Buffer.from(await request.arrayBuffer()).toString("base64");
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const reply = (await call(
      "http",
      { method, url: url.href, headers: [...headers], body },
      request.signal,
    )) as Reply;
    const response = new Response(WITHOUT_BODY.includes(reply.status) ? null : bodyOf(reply), {
      status: reply.status,
      statusText: reply.reason,
      headers: reply.headers,
    });
    const location = REDIRECTS.includes(reply.status) && response.headers.get("location");
    if (!location || request.redirect === "manual")
      return Object.defineProperties(withExactJson(response), {
        url: { value: url.href },
        redirected: { value: redirects > 0 },
      });
    if (request.redirect === "error") break;

    const next = new URL(location, url);
    if (next.origin !== url.origin) for (const name of ["authorization", "cookie"]) headers.delete(name);
    if (reply.status === 303 ? method !== "HEAD" : reply.status < 307 && method === "POST") {
      [method, body] = ["GET", ""];
      headers.delete("content-type");
    }
    url = next;
  }
  throw new TypeError(`fetch failed: ${url.origin} redirected more than was allowed`);
}

/** The broker asks for no compression, and some servers compress all the same. */
function bodyOf({ headers, body }: Reply): Buffer<ArrayBuffer> {
  const [bytes, encoding] = [Buffer.from(body, "base64"), new Headers(headers).get("content-encoding")];
  if (bytes.length === 0) return bytes;
  return encoding === "br"
    ? zlib.brotliDecompressSync(bytes)
    : /gzip|deflate/.test(encoding ?? "")
      ? zlib.unzipSync(bytes)
      : bytes;
}
