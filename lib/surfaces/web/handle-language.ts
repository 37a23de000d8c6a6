import { gzipSync } from "node:zlib";

import { memoize } from "es-toolkit";

import { languageTags } from "@/lib/platform/messages/languages";

import { readBrowserCatalog } from "./browser-catalog";

const compress = memoize((json: string) => gzipSync(json));

/** Serves a language's messages to the console's scripts. Next.js compresses pages, but not a route's response. */
export async function handleLanguage(
  request: Request,
  { params }: { params: Promise<{ language: string }> },
): Promise<Response> {
  const { language } = await params;
  if (!languageTags().includes(language)) return new Response(null, { status: 404 });
  const { json } = readBrowserCatalog(language);
  const takesGzip = /\bgzip\b/.test(request.headers.get("accept-encoding") ?? "");
  return new Response(takesGzip ? compress(json) : json, {
    headers: {
      "content-type": "application/json",
      "cache-control": "public, max-age=31536000, immutable",
      vary: "accept-encoding",
      ...(takesGzip && { "content-encoding": "gzip" }),
    },
  });
}
