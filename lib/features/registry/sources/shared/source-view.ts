import { z } from "zod";

import type { Prisma, Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { issue } from "@/lib/platform/errors/zod-errors";
import { readStored } from "@/lib/platform/json/stored-json";
import { can, permissionObstacle } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { text } from "@/lib/platform/kernel/inputs";
import { isServiceAccount } from "@/lib/platform/kernel/service-accounts";
import { msg } from "@/lib/platform/messages/message";
import { messageView } from "@/lib/platform/messages/message-view";
import { readMessage } from "@/lib/platform/messages/stored";

import { storedUploadResult, uploadResult } from "../../publishing/publish-versions";

export const repositoryUrl = text(2000).min(1);
export const repositoryFields = {
  ref: text(255).nullish(),
  path: text(1024).nullish(),
  token: text(4000)
    .regex(
      /^[!-~]*$/,
      issue(msg("source_token_invalid", "A token can't contain spaces or non-ASCII characters.")),
    )
    .nullish(),
};
/** Null syncs only when asked. */
export const everyMinutes = z.int().min(1).max(10_080).nullable();

export const sourceSummary = z.object({
  id: z.string(),
  namespace: z.string(),
  kind: z.enum(["git", "folder"]),
  location: z.string(),
  ref: z.string().nullable(),
  path: z.string().nullable(),
  hasToken: z.boolean(),
  everyMinutes: z.number().nullable(),
  owner: z.string(),
  /** Also `failed` if only some skills were refused. */
  status: z.enum(["queued", "syncing", "synced", "failed"]),
  done: z.number(),
  total: z.number(),
  syncedAt: z.date().nullable(),
  commit: z.string().nullable(),
  error: messageView.nullable(),
  refused: z.number(),
  skills: z.number(),
  /** Why the caller may not change or remove it. */
  cannotChange: messageView.nullable(),
});
export const sourceView = sourceSummary.extend({ results: z.array(uploadResult) });

const storedResults = z.array(storedUploadResult);

export type SourceSummary = z.output<typeof sourceSummary>;
export type SourceView = z.output<typeof sourceView>;

export const withOwner = {
  include: { owner: { select: { name: true } }, _count: { select: { skills: true } } },
} as const;
export type StoredSource = Prisma.SourceGetPayload<typeof withOwner>;

export function unsafeFindSource(db: Db, id: string): Promise<StoredSource | null> {
  return db.source.findUnique({ where: { id }, ...withOwner });
}

export function toSourceSummary(
  source: Omit<StoredSource, "results">,
  reader: Person,
): z.input<typeof sourceSummary> {
  const outcome = source.error || source.refused > 0 ? "failed" : "synced";
  return {
    ...source,
    hasToken: source.token !== null,
    owner: source.owner.name,
    status: source.isSyncing ? "syncing" : source.requested ? "queued" : outcome,
    skills: source._count.skills,
    cannotChange: changeObstacle(reader, source)?.reason ?? null,
    error: readMessage(source.error),
  };
}

export function toSourceView(source: StoredSource, reader: Person): z.input<typeof sourceView> {
  return {
    ...toSourceSummary(source, reader),
    results: readStored(storedResults, source.results),
  };
}

/** Other publishers may not change a source, since they could point its token at another branch or folder. */
export function changeObstacle(
  person: Person,
  source: Pick<StoredSource, "kind" | "namespace" | "ownerId">,
): Refusal | null {
  // A source publishes with no token, so the maker of a service account's token could review what it published.
  if (isServiceAccount(person))
    return new Refusal(
      "forbidden",
      msg(
        "source_service_account",
        "A service account can't add or change a source. Publish with its token, or ask a user to add the source.",
      ),
    );
  if (source.kind === "folder") {
    const isAdmin = can(person, "settings.manage", null) && !person.token;
    return isAdmin
      ? null
      : new Refusal(
          "forbidden",
          msg(
            "source_folder_forbidden",
            "Only an instance admin can add or change a server folder, and only in the console.",
          ),
        );
  }
  if (source.ownerId === person.id) return permissionObstacle(person, "skills.publish", source.namespace);
  return can(person, "settings.manage", source.namespace)
    ? null
    : new Refusal(
        "forbidden",
        msg("source_change_forbidden", "Only the source's owner or an admin can change it."),
      );
}

/** What an audit row says of a source. */
export function auditedFields({ location, ref, path, everyMinutes, token }: StoredSource) {
  return { location, ref, path, everyMinutes, hasToken: token !== null };
}
