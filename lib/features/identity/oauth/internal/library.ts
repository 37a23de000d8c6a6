import type OAuth2Server from "@node-oauth/oauth2-server";

/** Loaded on first use, since many servers never see an OAuth request. */
export async function loadLibrary(): Promise<typeof OAuth2Server> {
  return (await import("@node-oauth/oauth2-server")).default;
}

/** An empty parameter counts as missing, and only `resource` may be repeated (RFC 6749, section 3.1). */
export function readParams(params: URLSearchParams): { fields: Record<string, string>; hasRepeats: boolean } {
  const given = [...params].filter(([name, value]) => value && name !== "resource");
  const fields = Object.fromEntries(given);
  return { fields, hasRepeats: Object.keys(fields).length < given.length };
}

/** The library's error for the client. A fault of ours, which the library wraps, is thrown instead. */
export function toClientError(library: typeof OAuth2Server, error: unknown) {
  if (error instanceof library.ServerError) throw (error as { inner?: unknown }).inner ?? error;
  if (!(error instanceof library.OAuthError)) throw error;
  return { error: error.name, description: error.message };
}
