// Stands in for next/headers and next/cache, which work only while Next.js serves a request: see vitest.config.ts. The
// browser tests replay a real server action.

export const request = { headers: {} as Record<string, string> };

export const headers = async () => new Headers(request.headers);

export const cookies = async () => new Headers(request.headers).get("cookie") ?? "";

export function refresh(): void {}
