// Recognizes the input schema of a skill with no entrypoint. The console's forms import this, so it must run in a browser.

import { isObject, type JsonObject } from "@/lib/platform/json/json";

export const SCRIPT_DESCRIPTION = "The script to run";

export function isScriptInputSchema({ properties }: JsonObject): boolean {
  return (
    isObject(properties) &&
    isObject(properties.script) &&
    properties.script.description === SCRIPT_DESCRIPTION
  );
}

/** Whether 0.1.0 wrote this schema of a skill with no entrypoint. */
export function isOldScriptInputSchema({ properties }: JsonObject): boolean {
  return isObject(properties) && isObject(properties.args) && properties.args.description === "Its arguments";
}
