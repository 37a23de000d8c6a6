// Whether an agent may load a skill. The reasons are English, like all text for models.

import { recallOf } from "@/lib/features/registry/shared/recall";
import { loadObstacle } from "@/lib/features/registry/shared/versions";
import { inEnglish } from "@/lib/platform/messages/translator";
import { readSettings } from "@/lib/platform/settings/settings";

import type { IdentifiedCopy } from "./copies";

export interface LoadRefusal {
  reason: string;
  version: IdentifiedCopy["version"];
}

export function recallRefusal(copies: IdentifiedCopy[]): LoadRefusal | null {
  for (const { version, installed, inPlugin } of copies) {
    const recall = version && recallOf(version);
    if (!recall) continue;
    const remedy = !installed
      ? "Delete this copy, and install the live version if there is one."
      : inPlugin
        ? "Restart your agent to replace or remove it."
        : "Run `skillyard update` to replace or remove it.";
    const page = `${readSettings().url}/skills/${version.skillId}`;
    return {
      version,
      reason: `Skillyard has recalled this skill. ${inEnglish(recall.reason)} ${remedy} See ${page}`,
    };
  }
  return null;
}

export function approvalRefusal(copies: IdentifiedCopy[]): LoadRefusal | null {
  const refuse = (version: LoadRefusal["version"], cause: string) => ({
    version,
    reason: `Your Skillyard admin allows only approved skills. ${cause} See ${readSettings().url}/skills`,
  });
  const unknown =
    "This skill matches none that you can see in the catalog. Install it from there, or publish it for review.";
  if (copies.length === 0) return refuse(null, unknown);
  for (const { version, edited } of copies) {
    if (!version) return refuse(null, unknown);
    const obstacle = loadObstacle(version);
    if (obstacle) return refuse(version, `${inEnglish(obstacle.reason)} Install an approved version.`);
    if (edited)
      return refuse(
        null,
        `This copy of ${version.skillId} has been edited. Install it again, or publish your changes.`,
      );
  }
  return null;
}

/** Some of Claude Code's own skills. They are listed only to settle a name that a plugin's skill has too. */
const BUILT_IN_NAMES = new Set([
  "init",
  "code-review",
  "security-review",
  "simplify",
  "loop",
  "run",
  "claude-api",
  "dataviz",
  "update-config",
]);

/** Claude Code says where a typed skill is from. One that the model chose is its own if it isn't on disk. */
export function isBuiltIn(name: string, source: string, copies: { inPlugin: boolean }[]): boolean {
  if (source) return source === "builtin" || source === "bundled";
  if (copies.length === 0) return !name.includes(":");
  return BUILT_IN_NAMES.has(name) && copies.every(({ inPlugin }) => inPlugin);
}
