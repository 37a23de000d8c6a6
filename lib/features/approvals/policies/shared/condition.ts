// What a rule's condition can read, and how it is worked out.

import type { Effect, EffectField } from "@/lib/engine/capabilities/effect";
import { evaluateStrictCondition } from "@/lib/engine/templates/strict-condition";
import { templatePaths } from "@/lib/engine/templates/template";
import { groupBy } from "@/lib/platform/group-by";
import { type Json, type JsonObject, objectFrom } from "@/lib/platform/json/json";
import { parseJson } from "@/lib/platform/json/parse-json";
import type { Person } from "@/lib/platform/kernel/actor";
import { isServiceAccount } from "@/lib/platform/kernel/service-accounts";
import { runWithTimeout } from "@/lib/platform/timeout";

/** The fields that `toScope` gives, each with its JSON type. */
export const REQUESTER_TYPES: Record<string, string> = {
  email: "string",
  name: "string",
  groups: "array",
  roles: "array",
  isServiceAccount: "boolean",
  viaToken: "boolean",
};
export const RUN_TYPES: Record<string, string> = { isSnippet: "boolean" };
export const EFFECT_TYPES: Record<string, string> = {
  capability: "string",
  targets: "array",
  action: "string",
  times: "number",
  method: "string",
  path: "string",
  query: "object",
  headers: "object",
  body: "object",
  values: "object",
};

export interface ConditionFacts {
  /** The skill's namespace, in which the requester's roles count. */
  namespace: string;
  requester: Person;
  isSnippet?: boolean;
  /** Left out if it is not known yet. */
  input?: JsonObject;
  /** Those that are done and those that are pending. Left out if they are not known yet. */
  effects?: Effect[];
}

/** The braces around a condition may be left out. */
export function asTemplate(when: string): string {
  return when.startsWith("{{") ? when : `{{ ${when} }}`;
}

export function readsOf(when: string): Set<string | undefined> {
  const template = asTemplate(when);
  // `$` reads the whole scope from inside a filter, and so does `@` outside one. Neither shows among the paths.
  const unquoted = template.replace(/(["'`])(?:\\.|(?!\1)[^\\])*\1/g, "");
  const readsAll = unquoted.includes("$") || unquoted.replace(/\[\?[^[\]]*\]/g, "").includes("@");
  return new Set(
    readsAll ? ["input", "requester", "run", "effects"] : templatePaths(template).map(([root]) => root),
  );
}

/** Throws if the condition can't be worked out. */
export function isConditionMet(when: string, scope: JsonObject): boolean {
  return runWithTimeout(() => evaluateStrictCondition(asTemplate(when), scope));
}

export function toScope({
  namespace,
  requester,
  isSnippet = false,
  input,
  effects,
}: ConditionFacts): JsonObject {
  return {
    input: input ?? null,
    requester: {
      email: requester.email,
      name: requester.name,
      groups: requester.memberOf,
      roles: requester.rolesByNamespace.get(namespace) ?? [],
      isServiceAccount: isServiceAccount(requester),
      viaToken: requester.token !== null,
    },
    run: { isSnippet },
    effects: effects?.map(toEffectFacts) ?? null,
  };
}

/** Texts that an effect lacks are empty and not null, so that a filter can compare them for every kind of effect. */
function toEffectFacts({ capability, targets, action, times, fields = [] }: Effect): JsonObject {
  const part = (wanted: EffectField["part"]) => valuesByName(fields.filter((field) => field.part === wanted));
  // An effect that 0.1.0 previewed has no fields.
  const [, method = "", path = ""] = /^([A-Z]+) (\/[^?]*)/.exec(action ?? "") ?? [];
  const request = part("request");
  return {
    capability,
    targets,
    action: action ?? "",
    times,
    method: request.method ?? method,
    path: request.path ?? path,
    query: part("query"),
    headers: part("header"),
    body: part("body"),
    values: part("value"),
  };
}

/** A name that occurs twice gets a list, so that a second value can't hide behind the first. */
function valuesByName(fields: EffectField[]): JsonObject {
  return objectFrom(
    [...groupBy(fields, ({ name }) => name)].map(([name, same]): [string, Json] => {
      const values = same.map(valueOf);
      return [name, values.length === 1 ? values[0]! : values];
    }),
  );
}

function valueOf({ value, isLiteral }: EffectField): Json {
  try {
    return isLiteral ? parseJson(value) : value;
  } catch {
    // A literal that held a secret has been masked.
    return value;
  }
}
