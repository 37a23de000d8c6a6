import { compile, search } from "@jmespath-community/jmespath";

import { messageOf } from "./errors";
import type { Json, JsonObject } from "./json";

const PLACEHOLDER = /\{\{((?:(?!\{\{).)*?)\}\}/gs;

/** Fills each `{{ JMESPath }}` from `scope`. What is filled in is never read as a template itself. */
export function renderText(template: string, scope: JsonObject): string {
  return template.replace(PLACEHOLDER, (_, expression: string) => {
    const value = search(scope, expression.trim()) as Json;
    if (value === null) return "";
    return typeof value === "string" ? value : JSON.stringify(value);
  });
}

export function templateProblem(template: string): string | null {
  for (const [placeholder, expression = ""] of template.matchAll(PLACEHOLDER)) {
    try {
      compile(expression.trim());
    } catch (error) {
      return `${placeholder} is not valid JMESPath (${messageOf(error)})`;
    }
  }
  return null;
}
