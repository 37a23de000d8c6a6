import { languageTags } from "@/lib/platform/messages/languages";

import { readBrowserCatalog } from "./browser-catalog";

/** Serves a language's messages to the console's scripts. Next.js compresses them, and drops a route's own Content-Encoding. */
export async function handleLanguage(
  _request: Request,
  { params }: { params: Promise<{ language: string }> },
): Promise<Response> {
  const { language } = await params;
  if (!languageTags().includes(language)) return new Response(null, { status: 404 });
  const { json } = readBrowserCatalog(language);
  return new Response(json, {
    headers: {
      "content-type": "application/json",
      "cache-control": "public, max-age=31536000, immutable",
    },
  });
}
