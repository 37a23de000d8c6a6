import { signIn } from "next-auth/react";

import type { T } from "@/components/language/console-translator";
import type { ActionResult } from "@/lib/platform/errors/problem";

export async function signInWith(
  t: T,
  credentials: { email: string; password?: string } | { secret: string },
  provider = "credentials",
): Promise<ActionResult<null>> {
  const response = await signIn(provider, { ...credentials, redirect: false });
  if (response?.ok && !response.error) return { ok: true, value: null };
  const detail = response?.error ?? t("Couldn't sign in. Try again.");
  return { ok: false, problem: { code: "unauthenticated", detail } };
}
