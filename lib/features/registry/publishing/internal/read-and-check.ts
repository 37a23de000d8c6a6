import type { SkillSource } from "@/lib/engine/bundle/upload/skill-source";
import { checkAnySkill, type CheckedBundle } from "@/lib/engine/thread/large-skill";
import { Refusal } from "@/lib/platform/errors/errors";
import { toRefusal } from "@/lib/platform/errors/problem";

export type { CheckedBundle };

/** Reads and checks a skill. A refusal is returned and not thrown, so that the rest of the upload continues. */
export async function readAndCheck(source: SkillSource): Promise<CheckedBundle | Refusal> {
  try {
    return await checkAnySkill(source);
  } catch (error) {
    return toRefusal(error);
  }
}
