import { z } from "zod";

import { agentSteps, STOP_CAUSES, textStep, toolStep } from "@/lib/engine/model/agent-steps";
import type { Db } from "@/lib/platform/database/database";
import { readStored } from "@/lib/platform/json/stored-json";
import { messageView } from "@/lib/platform/messages/message-view";
import { readMessage } from "@/lib/platform/messages/stored";

import type { StoredTryout } from "../internal/tryout-access";

export const messageStatus = z.enum(["queued", "running", "answered", "stopped", "failed", "cancelled"]);

export const stepView = z.discriminatedUnion("kind", [
  textStep,
  toolStep.extend({ error: messageView.nullable() }),
]);
export type StepView = z.output<typeof stepView>;

const fileView = z.object({ name: z.string(), size: z.number(), url: z.string() });

const tryoutMessageView = z.object({
  prompt: z.string(),
  files: z.array(fileView),
  status: messageStatus,
  draftChanged: z
    .boolean()
    .describe("The draft differs from the one that the previous message was answered with"),
  steps: z.array(stepView),
  answer: z.string(),
  writtenFiles: z.array(fileView),
  stoppedBy: z.enum(STOP_CAUSES).nullable().describe("The limit that ended it"),
  reason: messageView.nullable().describe("Why it stopped or failed"),
  usage: z.object({ inputTokens: z.number(), outputTokens: z.number() }),
  createdAt: z.date(),
  finishedAt: z.date().nullable(),
});
export type TryoutMessageView = z.output<typeof tryoutMessageView>;

export const tryoutView = z.object({
  id: z.string(),
  skill: z.string().nullable(),
  version: z.string().nullable(),
  draft: z.string().nullable(),
  messages: z.array(tryoutMessageView),
});

export async function toTryoutView(db: Db, tryout: StoredTryout): Promise<z.input<typeof tryoutView>> {
  const { id, version, draftId } = tryout;
  const messages = await db.tryoutMessage.findMany({
    where: { tryoutId: id },
    include: { files: { omit: { bytes: true }, orderBy: { id: "asc" } } },
    orderBy: { position: "asc" },
  });
  return {
    id,
    skill: version?.skillId ?? null,
    version: version?.number ?? null,
    draft: draftId,
    messages: messages.map((message, at) => {
      const { digest, inputTokens, outputTokens } = message;
      const before = messages.slice(0, at).findLast((each) => each.digest)?.digest;
      const files = message.files.map((file) => ({ ...file, url: `/api/v1/tryouts/${id}/files/${file.id}` }));
      return {
        ...message,
        files: files.filter(({ isWritten }) => !isWritten),
        writtenFiles: files.filter(({ isWritten }) => isWritten),
        draftChanged: Boolean(digest && before && digest !== before),
        steps: readStored(agentSteps, message.steps),
        stoppedBy: STOP_CAUSES.find((cause) => cause === message.stoppedBy) ?? null,
        reason: readMessage(message.reason),
        usage: { inputTokens, outputTokens },
      };
    }),
  };
}
