// A snippet's run sees its version with the snippet's manifest. So nothing that reads the run can find the skill's
// grants, secrets, steps or fallbacks, while the skill's risk, runners and policy still apply.

import { snippetLanguageOf, toSnippetManifest } from "@/lib/engine/bundle/manifest/snippet";
import { manifestOf } from "@/lib/features/registry/shared/versions";
import { type JsonObject, stringifyJson } from "@/lib/platform/json/json";

export function forSnippet<Version extends { manifest: string }>(
  version: Version,
  input: JsonObject,
): Version {
  const manifest = toSnippetManifest(manifestOf(version), snippetLanguageOf(input));
  return { ...version, manifest: stringifyJson(manifest), isForSnippet: true };
}

export function isForSnippet(version: { manifest: string }): boolean {
  return "isForSnippet" in version;
}
