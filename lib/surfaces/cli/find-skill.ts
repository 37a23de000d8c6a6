import type { SkillDetail } from "@/lib/features/registry/catalog/get-skill";
import type { SkillView } from "@/lib/features/registry/shared/skill-view";

import type { Api } from "./api";
import { refuse } from "./wording";

/** Accepts a slug or a name in place of an id, if only one skill has it. */
export async function resolveSkillReference(api: Api, given: string): Promise<string> {
  const [, namespace, name, selector] = /^(?:([\w-]+)\/)?([^/@]+)(?:@([^/@]+))?$/.exec(given.trim()) ?? [];
  if (!name)
    throw refuse(
      "invalid_input",
      `${given} is not a skill's id or name. An id is like default/my-skill@1.0.0.`,
    );
  if (namespace && /^[a-z0-9-]+$/.test(name)) return given.trim();
  const query = new URLSearchParams({ limit: "200", q: name, namespace: namespace ?? "" });
  const { items } = await api<{ items: SkillView[] }>(`GET /skills?${query.toString()}`);
  const wanted = name.toLowerCase();
  const ids = items
    .filter((skill) => skill.id.endsWith(`/${wanted}`) || skill.name.toLowerCase() === wanted)
    .map(({ id }) => id);
  if (ids.length === 0) throw refuse("not_found", `No skill is called ${name}. Try skillyard search.`);
  if (ids.length > 1)
    throw refuse("conflict", `Several skills have that name. Choose one of: ${ids.join(", ")}.`);
  return selector ? `${ids[0]}@${selector}` : ids[0]!;
}

export const pathOfSkill = (reference: string) =>
  `/skills/${reference.replace(/[^/]+/g, encodeURIComponent)}`;

export function readSkill(api: Api, reference: string): Promise<SkillDetail> {
  return api(`GET ${pathOfSkill(reference)}`);
}

/** Warnings for a user who has installed this version, or is about to. */
export function warningsOf(skill: SkillDetail): string[] {
  const { id, version, versions, status, deprecated, replacement, archived, minimumVersion } = skill;
  const { reason, belowMinimum } = versions.find((each) => each.version === version)!;
  return [
    status === "yanked" && `${id}@${version} was yanked: ${reason}`,
    belowMinimum && `${id}@${version} is below the minimum version, ${minimumVersion}.`,
    deprecated && `${id} is deprecated${replacement ? `. Use ${replacement.skill}` : ""}.`,
    archived && `${id} is archived.`,
  ].filter((warning) => warning !== false);
}
