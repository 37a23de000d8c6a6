import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { database } from "@/lib/platform/database/database";
import { newId } from "@/lib/platform/ids";

import type { DemoTeam } from "./people";

/** The demo has no model, so this answer is made up, and says so. */
export async function addTryout({ publisher }: DemoTeam): Promise<void> {
  const db = database();
  const { id: versionId, namespace, digest } = (await unsafeFindVersion(db, "default/release-notes"))!;
  const now = new Date();
  const message = {
    id: newId("msg"),
    position: 0,
    client: "console",
    status: "answered" as const,
    digest,
    prompt: "Write the notes for 2.4: we added CSV export, and fixed sign-in on Safari.",
    answer: [
      "**New**\n\n- You can export any table as a CSV file.",
      "**Fixed**\n\n- Signing in works again in Safari.",
      "_This answer was made up for the demo. No model was called._",
    ].join("\n\n"),
    createdAt: now,
    finishedAt: now,
  };
  await db.tryout.create({
    data: {
      id: newId("try"),
      makerId: publisher.id,
      namespace,
      versionId,
      hasFiles: true,
      messages: { create: message },
    },
  });
}
