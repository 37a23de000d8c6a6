import { z } from "zod";

export const visibility = z.enum(["open", "private"]);

export const namespaceView = z.object({
  name: z.string(),
  visibility,
  selfConfirm: z.boolean(),
  selfReview: z.boolean(),
});

export type NamespaceView = z.output<typeof namespaceView>;
