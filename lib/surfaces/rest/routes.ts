import { mapValues } from "es-toolkit";

import * as operations from "@/lib/features/operations";
import { Refusal } from "@/lib/platform/errors/errors";
import type { Operation } from "@/lib/platform/kernel/operation";
import { anyOf, msg } from "@/lib/platform/messages/message";

export const OPERATIONS: Operation[] = Object.values(operations);

const ROUTES = OPERATIONS.flatMap((operation) => {
  const [method, path] = operation.route?.split(" ") ?? [];
  if (!path) return [];
  // A skill's id has a slash in it.
  const pattern = path.replace(
    /\{(\w+)\}/g,
    (_, name: string) => `(?<${name}>${name === "skill" ? "[^/]+/" : ""}[^/]+)`,
  );
  return [{ operation, method, path, pattern: new RegExp(`^/api/v1${pattern}$`) }];
})
  // "{" sorts after letters, so /runs/count is tried before /runs/{id}.
  .toSorted((a, b) => (a.path < b.path ? -1 : 1));

export function matchRoute(
  method: string,
  pathname: string,
): { operation: Operation; parameters: Record<string, string> } {
  const candidates = ROUTES.filter(({ pattern }) => pattern.test(pathname));
  const route = candidates.find((candidate) => candidate.method === method);
  if (candidates.length === 0)
    throw new Refusal("not_found", msg("route_not_found", "There is no such route."));
  if (!route)
    throw new Refusal(
      "method_not_allowed",
      msg("method_not_allowed", "This route takes {methods}.", {
        methods: anyOf(candidates.map((each) => each.method!)),
      }),
    );

  const groups = route.pattern.exec(pathname)?.groups ?? {};
  try {
    return {
      operation: route.operation,
      parameters: mapValues(groups, (value) => decodeURIComponent(value)),
    };
  } catch {
    throw new Refusal("bad_request", msg("path_malformed", "The path has an invalid percent escape."));
  }
}
