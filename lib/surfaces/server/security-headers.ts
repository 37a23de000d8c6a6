import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";

import { readSettings } from "@/lib/platform/settings/settings";

const HEADERS = Object.entries({
  "x-content-type-options": "nosniff",
  "referrer-policy": "same-origin",
  "x-frame-options": "DENY",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "permissions-policy": "camera=(), microphone=(), geolocation=(), payment=(), usb=()",
  // A browser runs no script in such a response, and gives it a unique origin. A console page gets another policy.
  "content-security-policy": "default-src 'none'; frame-ancestors 'none'; sandbox",
});

export function setSecurityHeaders(response: ServerResponse): void {
  for (const [name, value] of HEADERS) response.setHeader(name, value);
}

/** Returns the content policy that it set. */
export function setPagePolicy(response: ServerResponse): string {
  const policy = pagePolicy(btoa(randomUUID()));
  response.setHeader("content-security-policy", policy);
  // By the public address, which also makes cookies Secure, and not by a header that anyone can send.
  if (readSettings().url.startsWith("https:"))
    response.setHeader("strict-transport-security", "max-age=31536000");
  return policy;
}

/** Only scripts that carry this request's nonce run, and those that they load. */
function pagePolicy(nonce: string): string {
  // React's development build evaluates code to rebuild the server's stacks.
  const evaluation = process.env.NODE_ENV === "development" ? " 'unsafe-eval'" : "";
  return [
    "default-src 'none'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'${evaluation}`,
    // Charts, highlighted code and dialogs are laid out by style attributes, which can't carry a nonce.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "font-src 'self'",
    "connect-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    // No other site may frame the Approve button.
    "frame-ancestors 'none'",
  ].join("; ");
}
