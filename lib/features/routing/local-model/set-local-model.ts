import { randomUUID } from "node:crypto";

import { z } from "zod";

import { saveInstanceValue } from "@/lib/platform/database/instance-values";
import { Refusal } from "@/lib/platform/errors/errors";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { INSTALLATION, isModelSet, SWITCH } from "../shared/local-model";

export const setLocalModel = defineMutation({
  name: "routing.setLocalModel",
  summary: "Turn the built-in embedding model on or off. A worker downloads it once it is on.",
  route: "PUT /routing/local-model",
  permission: "settings.manage",
  input: z.object({ enabled: z.boolean() }),
  output: z.object({ enabled: z.boolean() }),
  target: () => "routing",
  async handle({ enabled }, { tx, authorize }) {
    await authorize({ namespace: null });
    if (isModelSet())
      throw new Refusal(
        "conflict",
        msg(
          "embedding_model_set",
          "SKILLYARD_EMBEDDING_MODEL chooses the embedding model on this server. Remove that setting to use this switch.",
        ),
      );
    const wasEnabled = (await tx.instanceValue.count({ where: { name: SWITCH } })) > 0;
    if (enabled === wasEnabled) return { result: { enabled }, audit: null };
    await tx.instanceValue.deleteMany({ where: { name: { in: [SWITCH, INSTALLATION] } } });
    if (enabled) await saveInstanceValue(tx, SWITCH, randomUUID());
    return { result: { enabled }, audit: { before: { enabled: wasEnabled }, after: { enabled } } };
  },
});
