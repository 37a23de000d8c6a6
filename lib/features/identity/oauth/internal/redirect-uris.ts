export const LOOPBACK_HOSTS = ["127.0.0.1", "localhost", "[::1]"];

/** A browser runs or loads these itself, or they wrap another address. Any other scheme opens an installed app. */
const BROWSER_SCHEMES =
  /^(javascript|vbscript|data|blob|file|filesystem|about|view-source|ftp|wss?|intent|jar|mailto|chrome.*|moz-.*|ms-.*|microsoft-edge.*|search-ms|x-safari-.*):$/;

export const REDIRECT_KINDS = ["loopback", "web", "app"] as const;

/** Where a redirect address leads. Null if a code may not be sent there. */
export function classifyRedirect(address: string): (typeof REDIRECT_KINDS)[number] | null {
  const url = /^[!-~]+$/.test(address) && !address.includes("#") && URL.parse(address);
  if (!url || url.username || url.password || BROWSER_SCHEMES.test(url.protocol)) return null;
  if (url.protocol !== "http:" && url.protocol !== "https:") return "app";
  if (LOOPBACK_HOSTS.includes(url.hostname)) return "loopback";
  return url.protocol === "https:" ? "web" : null;
}

/** The match is exact, except that a loopback address may have any port (RFC 8252). */
export function isRegistered(address: string, registered: string[]): boolean {
  if (classifyRedirect(address) !== "loopback") return registered.includes(address);
  return registered.some((each) => withoutPort(each) === withoutPort(address));
}

function withoutPort(address: string): string {
  return Object.assign(new URL(address), { port: "" }).href;
}
