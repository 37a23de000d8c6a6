import { signIn } from "next-auth/react";

import type { ActionResult } from "@/lib/platform/errors/problem";

export async function signInWith(
  credentials: { email: string; password?: string } | { secret: string },
  provider = "credentials",
): Promise<ActionResult<null>> {
  const response = await signIn(provider, { ...credentials, redirect: false });
  if (response?.ok && !response.error) return { ok: true, value: null };
  const detail = response?.error ?? "Signing in failed. Try again.";
  return { ok: false, problem: { code: "unauthenticated", detail } };
}
