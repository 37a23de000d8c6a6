import { contentObstacle } from "@/lib/features/registry/shared/stored-files";
import type { StoredSkill, StoredVersion } from "@/lib/features/registry/shared/versions";
import type { Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import type { Person } from "@/lib/platform/kernel/actor";
import { msg } from "@/lib/platform/messages/message";

export function snippetsOffObstacle({ name, allowSnippets }: StoredSkill["scope"]): Refusal | null {
  if (allowSnippets) return null;
  return new Refusal(
    "forbidden",
    msg(
      "snippets_disabled",
      "Snippets are turned off in the namespace {namespace}. An admin can allow them in the console, under Settings → Namespaces.",
      { namespace: name },
    ),
  );
}

/** Why this person may not run a snippet with a skill that they may run; null if they may. */
export async function snippetObstacle(
  db: Db,
  person: Person,
  version: StoredVersion,
): Promise<Refusal | null> {
  const { skill } = version;
  const off = snippetsOffObstacle(skill.scope);
  if (off) return off;
  return (await contentObstacle(db, person, version))
    ? new Refusal(
        "forbidden",
        msg(
          "snippet_files_hidden",
          "You can't read the files of {skill}, so you can't run a snippet with them. Only publishers, approvers and auditors can read them.",
          { skill: skill.id },
        ),
      )
    : null;
}
