// Why a publication may not become the next version of a skill that exists.

import { Refusal } from "@/lib/platform/errors/errors";
import { type Message, msg } from "@/lib/platform/messages/message";

import { isOwner } from "../../shared/owners";
import type { ExistingSkill, Publication, PublishContext, VersionEdit } from "./publication";
import { isUnrelated, nameObstacle, originObstacle } from "./same-skill-rule";

export function staleEditObstacle(
  edit: VersionEdit,
  { versions }: ExistingSkill,
  live: string | null,
): Refusal | null {
  const { number, state, held } = versions[0]!;
  if (number !== edit.latest)
    return new Refusal(
      "conflict",
      msg(
        "edit_outdated",
        "Version {version} was published while you were editing. Copy your text, and edit that version instead.",
        { version: number },
      ),
    );
  // Otherwise a stale page could release content that has since been rolled back or yanked.
  const isWaiting = state === "in_review" || (state === "ready" && held);
  return edit.mayReviseLive && live && number !== live && !isWaiting
    ? new Refusal(
        "conflict",
        msg("edit_live_changed", "Version {version} is now live. Reload the page and try again.", {
          version: live,
        }),
      )
    : null;
}

export function identityObstacle({ bundle, sync }: Publication, existing: ExistingSkill): Refusal | null {
  const latest = existing.versions[0]!;
  // Identical files are the same skill wherever they come from. This is how a source adopts an uploaded skill.
  const isSame = latest.digest === bundle.digest && !(sync && existing.sourceId);
  return (
    nameObstacle(existing.id, bundle.name, latest.name) ?? (isSame ? null : originObstacle(existing, sync))
  );
}

/** If an upload looks like a different skill with the same name, the skill's owner and publishers get a note. Others are refused. */
export async function checkSameSkill(
  { bundle, replace, sync, edit }: Publication,
  existing: ExistingSkill,
  { tx, publisher }: PublishContext,
): Promise<Message[]> {
  if (!publisher || replace || sync || edit || !(await isUnrelated(tx, bundle, existing.versions[0]!)))
    return [];
  const mismatch = msg(
    "publish_unrelated",
    "The existing {skill} has a very different description, and no files in common with this upload.",
    { skill: existing.id },
  );
  const isKnown =
    isOwner(publisher, existing) || existing.versions.some(({ publisherId }) => publisherId === publisher.id);
  if (isKnown)
    return [
      mismatch,
      msg("publish_unrelated_undo", "If this is a different skill, roll back and rename it."),
    ];
  throw new Refusal(
    "conflict",
    msg(
      "publish_unrelated_refused",
      "{mismatch} Rename your skill or, if it is the same skill, publish it with Replace (--replace).",
      { mismatch },
    ),
  );
}
