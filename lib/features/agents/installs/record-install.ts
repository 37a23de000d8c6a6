import { z } from "zod";

import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { skillId } from "@/lib/features/registry/shared/skill-id";
import { defineMutation } from "@/lib/platform/kernel/operation";

export const recordInstall = defineMutation({
  name: "installs.record",
  summary:
    "Record that you installed a skill, so that your loads count for it and not for another skill with the same name.",
  route: "POST /skills/{skill}/installs",
  permission: "skills.read",
  input: z.object({ skill: skillId }),
  output: z.object({}),
  async handle({ skill }, { tx, authorize, person }) {
    await authorize(unsafeFindVersion(tx, skill));
    await tx.$executeRaw`
      INSERT INTO installs (user_id, skill_id) VALUES (${person.id}, ${skill})
      ON CONFLICT (user_id, place, skill_id) DO UPDATE SET at = now(), seen_at = now()`;
    return { result: {}, audit: null };
  },
});
