import { NO_MODEL } from "@/lib/engine/model/model";
import { budgetObstacle } from "@/lib/features/insights/costs/shared/budget";
import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { resolveSubject } from "@/lib/features/tryouts/shared/resolve-subject";
import type { Subject, SubjectReference } from "@/lib/features/tryouts/shared/subject";
import type { Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import type { Person } from "@/lib/platform/kernel/actor";
import { type Message, msg } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";

import { referenceTo, type Target } from "./target";

/** Without its files, a skill would be judged on less than an agent gets. */
export async function resolveSide(db: Db, person: Person, reference: SubjectReference): Promise<Subject> {
  const subject = await resolveSubject(db, person, reference);
  if (subject.canReadFiles) return subject;
  throw new Refusal(
    "forbidden",
    msg("evaluation_needs_files", "Only people who can read the files of {name} can evaluate it.", {
      name: subject.name,
    }),
  );
}

/** The live version is left out where it has the same files as the target, since it could differ only by chance. */
export async function resolveSides(db: Db, person: Person, target: Target) {
  const candidate = await resolveSide(db, person, referenceTo(target));
  const live = target.skillId ? await unsafeFindVersion(db, `${target.skillId}@live`) : null;
  const differs = live && live.digest !== candidate.digest;
  return {
    candidate,
    live: differs ? await resolveSide(db, person, { skill: `${live.skillId}@${live.number}` }) : null,
  };
}

export async function modelObstacle(db: Db, namespace: string): Promise<Message | null> {
  return readSettings().model ? budgetObstacle(db, namespace) : NO_MODEL;
}

export const NO_CASES = msg("evaluation_no_cases", "There are no cases yet. Add one to start an evaluation.");
