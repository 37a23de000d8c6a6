import { z } from "zod";

import { messageView } from "@/lib/platform/messages/message-view";

export const collectionSummary = z.object({
  id: z.string(),
  namespace: z.string(),
  name: z.string(),
  title: z.string(),
  description: z.string(),
  isRequired: z.boolean().describe("Whether it is required for one of your groups"),
  requiredFor: z.array(z.string()).describe("The groups that it is required for, of those that you may see"),
  plugin: z.string().nullable().describe("The imported plugin that it is kept in step with"),
});

const wanted = {
  skillId: z.string(),
  pin: z.string().nullable(),
  neededBy: z.string().nullable().describe("The skill that brought it. Null if it is listed itself"),
};

export const resolutionView = z.object({
  installs: z.array(
    z.object({
      ...wanted,
      name: z.string(),
      description: z.string(),
      version: z.string(),
      digest: z.string(),
      deprecated: z.boolean(),
      pinProblem: messageView.nullable().describe("Why the pin gave way to the live version"),
    }),
  ),
  leftOut: z.array(z.object({ ...wanted, name: z.string().nullable(), reason: messageView })),
});
