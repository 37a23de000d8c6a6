import { z } from "zod";

import { chat, ModelError } from "@/lib/engine/model/model";
import { CallError } from "@/lib/engine/sandbox/channel";
import { issue } from "@/lib/platform/errors/zod-errors";
import type { Json } from "@/lib/platform/json/json";
import { msg } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";

import { type CallContext, parseCallArgs } from "./request";
import { UNNAMED_MODEL } from "./unnamed-model";

const conversation = z.object({
  messages: z.preprocess(
    (messages) => (typeof messages === "string" ? [{ role: "user", content: messages }] : messages),
    z
      .array(z.object({ role: z.enum(["system", "user", "assistant"]), content: z.string() }))
      .min(1, issue(msg("call_messages_empty", "Must have at least one message."))),
  ),
});

export function callModel(args: unknown, { manifest, stopped, submit }: CallContext): Promise<Json> {
  const { messages } = parseCallArgs(conversation, args);
  return submit({
    capability: "llm.chat",
    targets: [manifest.model.name ?? readSettings().model?.name ?? UNNAMED_MODEL],
    prepare: async () => () =>
      chat(messages, manifest.model, stopped).catch((error: unknown) => {
        throw error instanceof ModelError ? new CallError("failed", error.reason) : error;
      }),
  });
}
