import { z } from "zod";

import type { Prisma } from "@/lib/platform/database/database";
import { messageView } from "@/lib/platform/messages/message-view";
import { readMessage } from "@/lib/platform/messages/stored";

export const mirrorView = z.object({
  id: z.string(),
  url: z.string(),
  branch: z.string(),
  hasToken: z.boolean(),
  collections: z.array(z.string()),
  status: z.enum(["queued", "current", "failed"]),
  commit: z.string().nullable(),
  pushedAt: z.date().nullable(),
  error: messageView.nullable(),
});

export const listedMirror = mirrorView.extend({
  withheld: z
    .array(z.string())
    .describe("Its collections that were deleted, or whose namespace has become private"),
});

export type MirrorView = z.output<typeof listedMirror>;
export type StoredMirror = Prisma.MirrorGetPayload<object>;

export function toMirrorView(mirror: StoredMirror): z.input<typeof mirrorView> {
  return {
    ...mirror,
    hasToken: mirror.token !== null,
    status: mirror.requested || !mirror.triedAt ? "queued" : mirror.error ? "failed" : "current",
    error: readMessage(mirror.error),
  };
}

/** What an audit row says of a mirror. */
export function auditedFields({ url, branch, collections, privateNamespaces, token }: StoredMirror) {
  return { location: url, branch, collections, privateNamespaces, hasToken: token !== null };
}
