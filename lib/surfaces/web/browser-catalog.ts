// The part of a language's messages that the browser downloads.

import { memoize } from "es-toolkit";

import { sha256 } from "@/lib/platform/digest";
import { readCatalog } from "@/lib/platform/messages/languages";

export const readBrowserCatalog = memoize((language: string) => {
  const catalog = readCatalog(language);
  const json = JSON.stringify(catalog);
  // The URL changes with the content, so that the file can be cached for good.
  const url =
    Object.keys(catalog).length > 0 ? `/api/languages/${language}?v=${sha256(json).slice(0, 12)}` : null;
  return { catalog, json, url };
});
