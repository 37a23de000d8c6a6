"use server";

import { refresh } from "next/cache";
import { cookies, headers } from "next/headers";

import { setLanguage } from "@/lib/features/identity/set-language";
import type { ActionResult } from "@/lib/platform/errors/problem";
import { languageTag } from "@/lib/platform/kernel/inputs";
import { readSettings } from "@/lib/platform/settings/settings";

import { actorOfCookie } from "./cookie-actor";
import { LANGUAGE_COOKIE } from "./request-language";
import { toAction } from "./to-action";

const YEAR_SECONDS = 365 * 24 * 3600;

/** Saves the choice in the account, and in this browser for the pages before sign-in. Null follows the browser. */
export async function chooseLanguageAction(language: string | null): Promise<ActionResult<unknown>> {
  const [jar, chosen] = [await cookies(), languageTag.safeParse(language).data];
  const secure = readSettings().url.startsWith("https:");
  if (chosen)
    jar.set(LANGUAGE_COOKIE, chosen, { maxAge: YEAR_SECONDS, sameSite: "lax", httpOnly: true, secure });
  else jar.delete(LANGUAGE_COOKIE);
  if ((await actorOfCookie(await headers())).kind === "person") return toAction(setLanguage)({ language });
  refresh();
  return { ok: true, value: null };
}
