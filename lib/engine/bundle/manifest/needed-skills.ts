// The skills that a skill needs beside it. The Agent Skills format has no field for this, and a bare `requires` or
// `dependencies` list usually names programs or packages, so only `requires.skills` is read, as OpenClaw skills write it.

import { isObject, type Json, type JsonObject } from "@/lib/platform/json/json";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { invalidSkill } from "../invalid-skill";
import { slugify } from "../naming/slug";

const NEEDED = /^(?:([\w-]{1,64})\/)?(?:([^/:@]{1,64}):(?! ))?([^/:@]{1,200})(?:@.*)?$/;

export interface NeededSkill {
  /** Null means the skill's own. */
  namespace: string | null;
  plugin: string | null;
  slug: string;
}

/** Each is `name`, `plugin:name` or `namespace/name`. Anything else, such as an address, is for another tool. */
export function readNeededSkills(...files: JsonObject[]): NeededSkill[] {
  const sections = files.flatMap((fields) => {
    const metadata = isObject(fields.metadata) ? fields.metadata : {};
    return [fields, metadata, ...Object.values(metadata)];
  });
  const names = [...new Set(sections.flatMap(namesIn))];
  if (names.length > LIMITS.neededSkills)
    throw invalidSkill(
      msg("skill_requires_too_many", "requires.skills can name at most {max} skills.", {
        max: LIMITS.neededSkills,
      }),
    );
  return names.flatMap((written) => {
    const [, namespace, plugin = "", name = ""] = NEEDED.exec(written.trim()) ?? [];
    const slug = slugify(name);
    return slug ? { namespace: namespace?.toLowerCase() ?? null, plugin: slugify(plugin) || null, slug } : [];
  });
}

function namesIn(section: Json): string[] {
  const skills = isObject(section) && isObject(section.requires) ? section.requires.skills : [];
  return [skills].flat().flatMap((each) => (typeof each === "string" ? each.split(/[,，、]/) : []));
}
