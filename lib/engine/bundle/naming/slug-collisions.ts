// Agents prefix a plugin's skills with the plugin's name, so two plugins can each have a skill called "setup".

import { addToGroup } from "@/lib/platform/group-by";

import { MAX_SLUG_LENGTH, readBundle } from "../read-bundle";
import type { SkillSource } from "../upload/skill-source";

export interface SlugCollision {
  plugin: string | null;
  description: string;
}

/** The slugs that skills in different plugins of one upload share. */
export async function findSlugCollisions(sources: SkillSource[]): Promise<Map<string, SlugCollision[]>> {
  const bySlug = new Map<string, SlugCollision[]>();
  if (new Set(sources.map(({ plugin }) => plugin?.name)).size < 2) return bySlug;
  for (const source of sources) {
    // An unreadable skill is refused later, when it is published.
    const bundle = await readBundle(source).catch(() => null);
    if (!bundle) continue;
    addToGroup(bySlug, bundle.slug, { plugin: bundle.plugin?.slug ?? null, description: bundle.description });
  }
  return new Map([...bySlug].filter(([, skills]) => new Set(skills.map(({ plugin }) => plugin)).size > 1));
}

/** A slug prefixed with the plugin's, to resolve a collision. */
export function slugWithPlugin({ slug, plugin }: { slug: string; plugin: { slug: string } | null }): string {
  return plugin ? `${plugin.slug}-${slug}`.slice(0, MAX_SLUG_LENGTH) : slug;
}
