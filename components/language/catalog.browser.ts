// `#catalog` in the browser. See "imports" in package.json.

import { memoize } from "es-toolkit";
import { use } from "react";

import type { Catalog } from "@/lib/platform/messages/translator";

const NONE: Catalog = {};

/** If the download fails, the page still works, in English. */
const download = memoize((url: string) =>
  fetch(url)
    .then((response) => (response.ok ? (response.json() as Promise<Catalog>) : NONE))
    .catch(() => NONE),
);

export function useCatalog(_language: string, url: string | null): Catalog {
  return url ? use(download(url)) : NONE;
}
