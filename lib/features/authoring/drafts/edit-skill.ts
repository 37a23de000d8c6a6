import { z } from "zod";

import { unapprovedAuthorsOf } from "@/lib/features/registry/publishing/shared/edits";
import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { skillId, versionNumber } from "@/lib/features/registry/shared/skill-id";
import { contentObstacle, listStoredFiles } from "@/lib/features/registry/shared/stored-files";
import { databaseNow } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { lockDraftsOf, startDraft } from "./internal/start-draft";
import { OPEN_STATUSES } from "./shared/draft-access";
import { unsafeFindHead } from "./shared/draft-base";

export const editSkill = defineMutation({
  name: "skills.startDraft",
  summary: "Start a draft of a change to a skill, or return the caller's open one.",
  route: "POST /skills/{skill}/drafts",
  permission: "skills.read",
  tokenScope: "full",
  /** Without `version`, the draft starts from the newest version that is live or in review. */
  input: z.object({ skill: skillId, version: versionNumber.optional() }),
  output: z.object({ id: z.string(), digest: z.string() }),
  async handle({ skill, version }, { tx, authorize, person }) {
    // A held version may be a canary that was rolled back, so a draft builds on one only if it is asked to.
    const unheld = version ? null : await unsafeFindHead(tx, skill, await databaseNow(tx));
    const base = await authorize(unheld ?? unsafeFindHead(tx, skill));
    const origin = version
      ? await authorize(unsafeFindVersion(tx, `${skill}@${version}`), `${skill}@${version}`)
      : base;
    if (base.skill.sourceId)
      throw new Refusal(
        "conflict",
        msg("skill_is_synced", "{skill} is synced from a source. Edit it there.", { skill }),
      );
    if (base.skill.archivedAt)
      throw new Refusal(
        "conflict",
        msg("publish_skill_archived", "{skill} is archived. Restore it first.", { skill }),
      );
    const obstacle = (await contentObstacle(tx, person, origin)) ?? (await contentObstacle(tx, person, base));
    if (obstacle) throw obstacle;

    await lockDraftsOf(tx, person);
    const open = await tx.draft.findFirst({
      where: {
        skillId: skill,
        authorId: person.id,
        status: { in: [...OPEN_STATUSES] },
        ...(version && { originVersionId: origin.id }),
      },
      orderBy: { updatedAt: "desc" },
    });
    if (open) return { result: open, audit: null };
    const result = await startDraft(
      tx,
      person,
      {
        namespace: base.namespace,
        name: base.name,
        skillId: skill,
        baseVersionId: base.id,
        originVersionId: origin.id,
      },
      await listStoredFiles(tx, origin.id),
      await unapprovedAuthorsOf(tx, origin),
    );
    return { result, audit: { target: result.id } };
  },
});
