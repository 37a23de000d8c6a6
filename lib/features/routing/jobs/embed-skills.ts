import { defineJob, dueIf } from "@/lib/platform/jobs/job";
import { phrase } from "@/lib/platform/messages/message";

import { embedNewSkills, findSkillsToEmbed } from "../internal/embeddings";
import { rethrowModelFailure } from "../internal/model-failure";

/** It needs no `handle`: vectors are a cache, keyed by content, and each batch is stored as it arrives. */
export const embedSkills = defineJob({
  name: "routing.embed",
  summary: phrase("Compute embeddings for new and changed skills, if an embedding model is set."),
  due: async () => dueIf((await findSkillsToEmbed()).length > 0),
  prepare: (_, { signal }) => embedNewSkills(signal).catch(rethrowModelFailure),
});
