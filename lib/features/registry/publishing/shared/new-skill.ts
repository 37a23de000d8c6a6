// Publishing files as a skill that doesn't exist yet. Unlike an upload, they never become a version of another skill.

import type { SkillSource } from "@/lib/engine/bundle/upload/skill-source";
import type { Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import type { Person } from "@/lib/platform/kernel/actor";
import { msg } from "@/lib/platform/messages/message";

import { lockSkills, type StoredSkill } from "../../shared/versions";
import { type CheckedBundle, readAndCheck } from "../internal/read-and-check";
import { auditFactsOf, planAndStore, toPublishedView } from "../publish-versions";
import { IdResolver } from "./id-resolver";

export async function prepareNewSkill(db: Db, author: Person, namespace: string, source: SkillSource) {
  const bundle = await readAndCheck(source);
  if (bundle instanceof Refusal) throw bundle;
  return new IdResolver(db, author, namespace).resolve(bundle);
}

export async function takenIdObstacle(db: Db, id: string): Promise<Refusal | null> {
  if ((await db.skill.count({ where: { id } })) === 0) return null;
  return new Refusal(
    "conflict",
    msg("new_skill_exists", "{skill} already exists. Choose a different name, or edit that skill.", {
      skill: id,
    }),
  );
}

export async function publishNewSkill(
  tx: Db,
  publisher: Person,
  namespace: StoredSkill["scope"],
  bundle: CheckedBundle,
  { changelog, hold, coauthors }: { changelog?: string; hold: boolean; coauthors: string[] },
) {
  const id = `${namespace.name}/${bundle.slug}`;
  await lockSkills(tx, [id]);
  const obstacle = await takenIdObstacle(tx, id);
  if (obstacle) throw obstacle;
  const [plan] = await planAndStore(
    [
      {
        path: ".",
        bundle: { ...bundle, changelog: changelog || bundle.changelog },
        hold,
        authorEmails: coauthors,
      },
    ],
    { tx, namespace, publisher },
  );
  if (!plan || plan instanceof Refusal) throw plan;
  return { result: toPublishedView(plan), audit: auditFactsOf(plan) };
}
