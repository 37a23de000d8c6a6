// Preferences that the browser keeps in cookies, so that the server can render them with the page.

const MAX_AGE_SECONDS = 365 * 86_400;

export const TIME_ZONE_COOKIE = "skillyard-time-zone";

export const firstStepsCookie = (personId: string) => `skillyard-first-steps-${personId}`;

/** Among that cookie's flags, which "|" separates. */
export const STEPS_HIDDEN = "hidden";

export function readCookie(name: string): string | undefined {
  const pair = document.cookie.split("; ").find((each) => each.startsWith(`${name}=`));
  return pair?.slice(name.length + 1);
}

/** `value` must be safe in a cookie, or encoded with `encodeURIComponent`. */
export function writeCookie(name: string, value: string): void {
  const secure = location.protocol === "https:" ? "; secure" : "";
  document.cookie = `${name}=${value}; path=/; max-age=${MAX_AGE_SECONDS}; samesite=lax${secure}`;
}
