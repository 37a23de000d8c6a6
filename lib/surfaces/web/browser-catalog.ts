// The part of a language's messages that the browser downloads.

import fs from "node:fs";
import path from "node:path";

import { memoize, pick } from "es-toolkit";
import { z } from "zod";

import { sha256 } from "@/lib/platform/digest";
import { readCatalog } from "@/lib/platform/messages/languages";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";

export const readBrowserCatalog = memoize((language: string) => {
  const keysFile = path.join(/* turbopackIgnore: true */ PACKAGE_ROOT, "dist/messages/browser-keys.json");
  const keys = z
    .array(z.string())
    .parse(JSON.parse(fs.readFileSync(/* turbopackIgnore: true */ keysFile, "utf8")));
  const catalog = pick(readCatalog(language), keys);
  const json = JSON.stringify(catalog);
  // The URL changes with the content, so that the file can be cached for good.
  const url =
    Object.keys(catalog).length > 0 ? `/api/languages/${language}?v=${sha256(json).slice(0, 12)}` : null;
  return { catalog, json, url };
});
