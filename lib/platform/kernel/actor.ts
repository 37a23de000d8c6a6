import { translatorFor } from "@/lib/platform/messages/languages";
import type { Translator } from "@/lib/platform/messages/translator";

import type { Role } from "./roles";
import type { ApiToken } from "./token-scope";

export interface HeldRole {
  role: Role;
  /** Null for a role across the whole instance. */
  namespace: string | null;
}

/** Someone signed in, with the roles that they hold at this moment. */
export interface Person {
  kind: "person";
  id: string;
  email: string;
  name: string;
  /** Null in the console. */
  token: ApiToken | null;
  /** For a service account's token: the admin who created it, with the roles that they hold at this moment. */
  tokenMaker?: Person;
  client: string;
  /** The language that their calls are answered in. Only the console sets it, so programs get English. */
  language?: string;
  /** What their account has stored. Only `loadPeople` reads it. */
  stored?: { language: string | null; browserLanguage: string | null };
  /** The names of their groups. The roles from those groups are among the roles below. */
  memberOf: string[];
  instanceRoles: Role[];
  /** The namespaces that they can see, each with the roles that count there. */
  rolesByNamespace: Map<string, Role[]>;
}

/** Skillyard itself, or someone with direct access to its database. */
export interface SystemActor {
  kind: "system";
  name: string;
}

export type Actor = Person | SystemActor | { kind: "anonymous"; language?: string };

export const ANONYMOUS: Actor = { kind: "anonymous" };
export const SKILLYARD: SystemActor = { kind: "system", name: "Skillyard" };
export const COMMAND_LINE: SystemActor = { kind: "system", name: "skillyard admin" };
export const SINGLE_SIGN_ON: SystemActor = { kind: "system", name: "single sign-on" };

export function translatorOf(actor: Actor): Translator {
  return translatorFor(actor.kind === "system" ? null : actor.language);
}
