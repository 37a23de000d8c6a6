import { z } from "zod";

import { INSTALL_STAGES } from "@/lib/engine/embedding/local-model";
import { currentCatalog } from "@/lib/features/registry/shared/catalog";
import { can, namespacesWhere } from "@/lib/platform/kernel/access";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { messageView } from "@/lib/platform/messages/message-view";

import { currentLocalModel, isModelSet, readInstallation } from "../shared/local-model";
import { loadVectors } from "../shared/skill-vectors";

const routingStatus = z.object({
  model: z
    .string()
    .nullable()
    .describe("The embedding model, or null if requests are routed by keywords only"),
  embedded: z.number().describe("How many of `total` have an embedding"),
  total: z.number().describe("The live skills that you can see"),
  stage: z.enum(["off", ...INSTALL_STAGES, "failed", "indexing", "ready"]),
  download: z.object({ bytes: z.number(), totalBytes: z.number().nullable() }).nullable(),
  error: messageView.nullable().describe("Why the local model could not be installed. Only admins get it."),
  isSetByEnvironment: z.boolean(),
});

export type RoutingStatus = z.output<typeof routingStatus>;

export const getRoutingStatus = defineQuery({
  name: "routing.getStatus",
  summary: "Get the embedding model in use, and how far its download and the indexing have come.",
  route: "GET /routing/status",
  permission: "signedIn",
  input: z.object({}),
  output: routingStatus,
  async handle(_, { db, person }) {
    const view = (await currentCatalog()).live();
    const [vectors, local] = [await loadVectors(view), await currentLocalModel(db)];
    const readable = new Set(namespacesWhere(person, "skills.read"));
    const skills = [...view.entries.values()].filter(({ namespace }) => readable.has(namespace));
    const [total, embedded] = [skills.length, skills.filter(({ slot }) => vectors?.of(slot)).length];

    const installation = local && !local.isInstalled ? await readInstallation(db, local.key) : null;
    const installing = local && !local.isInstalled ? (installation?.stage ?? "download") : "installed";
    const indexing = embedded < total ? "indexing" : "ready";
    return {
      model: vectors?.embedder.name ?? null,
      embedded,
      total,
      stage: !vectors ? "off" : installing === "installed" ? indexing : installing,
      download: installation?.done
        ? { bytes: installation.done, totalBytes: installation.total ?? null }
        : null,
      error: (can(person, "settings.manage", null) && installation?.error) || null,
      isSetByEnvironment: isModelSet(),
    } as const;
  },
});
