import { z } from "zod";

import { toRefusal } from "@/lib/platform/errors/problem";
import { execute } from "@/lib/platform/kernel/execute";
import { defineBatch } from "@/lib/platform/kernel/operation";
import { LIMITS } from "@/lib/platform/limits";
import { messageView } from "@/lib/platform/messages/message-view";

import { skillId } from "../shared/skill-id";
import { organizeSkill, skillChanges } from "./organize-skill";

export const organizeSkills = defineBatch({
  name: "skills.organizeMany",
  summary: "Change the tags or the owner of many skills. One that is refused doesn't stop the others.",
  route: "PATCH /skills",
  permission: "skills.publish",
  input: z.object({ skills: z.array(skillId).min(1).max(LIMITS.pageSize), ...skillChanges }),
  output: z.object({ items: z.array(z.object({ skill: z.string(), error: messageView.optional() })) }),
  async handle({ skills, ...change }, { actor }) {
    const items = [];
    for (const skill of new Set(skills)) {
      items.push(
        await execute(organizeSkill, actor, { skill, ...change }).catch((error: unknown) => ({
          skill,
          error: toRefusal(error).reason,
        })),
      );
    }
    return { items };
  },
});
