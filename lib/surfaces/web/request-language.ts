import type { NextRequest } from "next/server";

import { languageTags, matchLanguage } from "@/lib/platform/messages/languages";

/** Holds the language that was chosen before signing in. */
export const LANGUAGE_COOKIE = "skillyard-language";

/** The language of the account, else the one chosen in this browser, else the browser's own. */
export function languageOfRequest(request: NextRequest, accountLanguage?: string | null): string {
  const chosen = [accountLanguage, request.cookies.get(LANGUAGE_COOKIE)?.value];
  return (
    chosen.find((tag) => tag && languageTags().includes(tag)) ??
    matchLanguage(request.headers.get("accept-language"))
  );
}
