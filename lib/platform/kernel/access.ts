import { Refusal } from "@/lib/platform/errors/errors";
import { anyOf, msg } from "@/lib/platform/messages/message";

import type { Actor, HeldRole, Person } from "./actor";
import type { AccessRule } from "./operation";
import { type Permission, permissionName, type Role, ROLE_NAMES, rolesWith } from "./roles";
import { isServiceAccount } from "./service-accounts";
import { SCOPE_LIMITS, scopeAllows, scopeFor, type TokenScope } from "./token-scope";

/** The roles that apply in a namespace. An empty list means that the namespace is hidden from this person. */
export function rolesIn(
  grants: HeldRole[],
  namespace: { name: string; visibility: "open" | "private" },
): Role[] {
  const rolesAt = (scope: string | null) =>
    grants.filter((grant) => grant.namespace === scope).map((grant) => grant.role);
  const [local, everywhere] = [rolesAt(namespace.name), rolesAt(null)];
  if (namespace.visibility === "private" && local.length === 0) {
    return everywhere.filter((role) => role === "admin" || role === "auditor");
  }
  const held = [...local, ...everywhere];
  // An open namespace can be browsed by anyone who has a role anywhere.
  return held.length === 0 && grants.length > 0 ? ["viewer"] : held;
}

/** A service account never holds these, whatever its roles. */
const FOR_PEOPLE_ONLY: Permission[] = ["runs.decide", "versions.review"];

function isWithheld(actor: Actor, permission: Permission): boolean {
  return actor.kind === "person" && FOR_PEOPLE_ONLY.includes(permission) && isServiceAccount(actor);
}

/** Whether the actor holds a permission in a namespace or, given null, across the instance. */
export function can(actor: Actor, permission: Permission, namespace: string | null): boolean {
  if (actor.kind !== "person") return actor.kind === "system";
  if (!scopeAllows(actor.token, scopeFor(permission)) || isWithheld(actor, permission)) return false;
  const held = namespace === null ? actor.instanceRoles : (actor.rolesByNamespace.get(namespace) ?? []);
  return rolesWith(permission).some((role) => held.includes(role));
}

export function canSomewhere(actor: Actor, permission: Permission): boolean {
  return (
    can(actor, permission, null) || (actor.kind === "person" && namespacesWhere(actor, permission).length > 0)
  );
}

/** The namespaces where the person has the permission. Every list filters by this. `only` narrows it to one. */
export function namespacesWhere(person: Person, permission: Permission, only?: string): string[] {
  return [...person.rolesByNamespace.keys()].filter(
    (name) => (!only || name === only) && can(person, permission, name),
  );
}

/** `namespace` is null across the instance, and left out if any would do. */
function forbidden(permission: Permission, namespace?: string | null): Refusal {
  const roles = anyOf(rolesWith(permission).map((role) => ROLE_NAMES[role]));
  const needed = { permission: permissionName(permission), roles };
  if (namespace === undefined)
    return new Refusal(
      "forbidden",
      msg("role_required", "“{permission}” requires the {roles} role.", needed),
    );
  return new Refusal(
    "forbidden",
    namespace === null
      ? msg("instance_role_required", "“{permission}” requires the {roles} role across the instance.", needed)
      : msg("namespace_role_required", "“{permission}” requires the {roles} role in {namespace}.", {
          ...needed,
          namespace,
        }),
  );
}

/** Why the actor lacks the permission in the namespace, or null if they have it. */
export function permissionObstacle(
  actor: Actor,
  permission: Permission,
  namespace: string | null,
): Refusal | null {
  if (can(actor, permission, namespace)) return null;
  if (isWithheld(actor, permission))
    return new Refusal(
      "forbidden",
      msg(
        "service_account_not_allowed",
        "A service account can't do this. Ask a person who has the Approver role.",
      ),
    );
  return forbidden(permission, namespace);
}

/** The narrowest token that may call an operation. */
export function requiredScopeOf({ permission, tokenScope }: AccessRule): TokenScope {
  return (
    tokenScope ??
    (permission === "anyone" ? "report" : permission === "signedIn" ? "full" : scopeFor(permission))
  );
}

/** The access checks that need no database lookup. */
export function entryObstacle(actor: Actor, entry: AccessRule): Refusal | null {
  const { permission, consoleOnly, tokenScope } = entry;
  if (permission === "anyone") return null;
  if (actor.kind === "anonymous")
    return new Refusal("unauthenticated", msg("sign_in_required", "Sign in, or send a valid API token."));
  const token = actor.kind === "person" ? actor.token : null;
  if (token && consoleOnly)
    return new Refusal(
      "forbidden",
      msg("console_only", "An API token can't do this. Sign in to the console."),
    );
  if (token && token.scope !== "full" && !scopeAllows(token, requiredScopeOf(entry)))
    return new Refusal("forbidden", SCOPE_LIMITS[token.scope]);
  if (permission !== "signedIn") return canSomewhere(actor, permission) ? null : forbidden(permission);
  // `signedIn` operations act on things outside any namespace, such as the owner's notifications and other tokens.
  return token?.namespaces.length && !tokenScope
    ? new Refusal(
        "forbidden",
        msg("token_namespace_limited", "This token is limited to certain namespaces, and can't do this."),
      )
    : null;
}
