import { skillReference } from "@/lib/features/registry/shared/skill-id";
import { notFound } from "@/lib/platform/errors/errors";
import type { Person } from "@/lib/platform/kernel/actor";
import { anyOf, type Message, msg } from "@/lib/platform/messages/message";

import { loadSkillFinder, visibleTo } from "../../internal/loads";

interface Named {
  reference: string | null;
  problem: Message | null;
}

const isReference = (given: string) => skillReference.safeParse(given).success;

/** Turns each name into `id`, `id@version` or `id@label`. IDs alone don't wait for the catalog's index. */
export async function resolveNames(person: Person, names: string[]): Promise<Named[]> {
  const find = names.every(isReference) ? () => [] : await loadSkillFinder();
  return names.map((given) => {
    if (isReference(given)) return { reference: given, problem: null };
    const name = given.split("@")[0]!;
    const found = visibleTo(person, find(name));
    const listed = found.filter(({ listing }) => !listing.archived);
    const ids = (listed.length > 0 ? listed : found).map(({ id }) => id);
    const reference = `${ids[0]}${given.slice(name.length)}`;
    if (ids.length === 1 && isReference(reference)) return { reference, problem: null };
    const problem =
      ids.length > 1
        ? msg("tool_skill_ambiguous", "Several skills have this name. Specify which one: {skills}.", {
            skills: anyOf(ids),
          })
        : notFound(given);
    return { reference: null, problem };
  });
}
