import { type Message, msg } from "@/lib/platform/messages/message";

import type { Permission } from "./roles";

/** Each scope includes the ones before it. */
export const TOKEN_SCOPES = ["report", "read", "run", "full"] as const;
export type TokenScope = (typeof TOKEN_SCOPES)[number];

/** Why a token was refused. */
export const SCOPE_LIMITS: Record<Exclude<TokenScope, "full">, Message> = {
  report: msg("token_scope_report", "This token can only report usage."),
  read: msg("token_scope_read", "This token can only search, read and install skills."),
  run: msg("token_scope_run", "This token can only read and run skills."),
};

export interface ApiToken {
  id: string;
  name: string;
  scope: TokenScope;
  /** Empty means all of the owner's namespaces. */
  namespaces: string[];
  /** For a service account's token: the admin who created it. */
  makerId: string | null;
}

const SCOPE_FOR: Partial<Record<Permission, TokenScope>> = {
  "skills.read": "read",
  "runs.start": "run",
  "runs.readOwn": "run",
};

export function scopeFor(permission: Permission): TokenScope {
  return SCOPE_FOR[permission] ?? "full";
}

export function scopeAllows(token: ApiToken | null, needed: TokenScope): boolean {
  return !token || TOKEN_SCOPES.indexOf(token.scope) >= TOKEN_SCOPES.indexOf(needed);
}
