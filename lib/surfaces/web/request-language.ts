import { parseCookie } from "cookie";

import { languageTags, matchLanguage } from "@/lib/platform/messages/languages";

/** Holds the language that was chosen before signing in. */
export const LANGUAGE_COOKIE = "skillyard-language";

/** The language of the account, else the one chosen in this browser, else the browser's own. */
export function languageOfRequest(headers: Pick<Headers, "get">, accountLanguage?: string | null): string {
  const chosen = [accountLanguage, parseCookie(headers.get("cookie") ?? "")[LANGUAGE_COOKIE]];
  return (
    chosen.find((tag) => tag && languageTags().includes(tag)) ?? matchLanguage(headers.get("accept-language"))
  );
}
