import type { ActionResult } from "@/lib/platform/errors/problem";
import { CONSOLE_HEADER } from "@/lib/surfaces/web/console-header";

/** Calls the REST API with the user's cookie, and returns the same result type as a server action. */
export async function callApi<Value>(route: string, request?: RequestInit): Promise<ActionResult<Value>> {
  const headers = new Headers(request?.headers);
  headers.set(CONSOLE_HEADER, "1");
  const response = await fetch(`/api/v1${route}`, { ...request, headers });
  const answer = (await response.json()) as never;
  return response.ok ? { ok: true, value: answer } : { ok: false, problem: answer };
}
