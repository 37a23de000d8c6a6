import { checkBundle } from "@/lib/engine/bundle/check/check-bundle";
import type { Finding } from "@/lib/engine/bundle/check/finding";
import { type Bundle, readBundle } from "@/lib/engine/bundle/read-bundle";
import type { SkillSource } from "@/lib/engine/bundle/upload/skill-source";
import { Refusal } from "@/lib/platform/errors/errors";
import { toRefusal } from "@/lib/platform/errors/problem";

export type CheckedBundle = Bundle & { findings: Finding[] };

/** Reads and checks a skill. A refusal is returned and not thrown, so that the rest of the upload continues. */
export async function readAndCheck(source: SkillSource): Promise<CheckedBundle | Refusal> {
  try {
    const bundle = await readBundle(source);
    return { ...bundle, findings: await checkBundle(bundle) };
  } catch (error) {
    return toRefusal(error);
  }
}
