// `#catalog` while the server renders client components. See "imports" in package.json.

import type { Catalog } from "@/lib/platform/messages/translator";
import { readBrowserCatalog } from "@/lib/surfaces/web/browser-catalog";

export function useCatalog(language: string, _url: string | null): Catalog {
  return readBrowserCatalog(language).catalog;
}
