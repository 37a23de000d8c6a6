import type { SkillSource } from "@/lib/engine/bundle/upload/skill-source";
import { checkAnySkill, type CheckedBundle, isLarge } from "@/lib/engine/thread/large-skill";
import { Refusal } from "@/lib/platform/errors/errors";
import { toRefusal } from "@/lib/platform/errors/problem";

export type { CheckedBundle };

/** With fewer skills, starting the thread takes longer than it saves. */
const MANY_SKILLS = 300;
/** About as many as the thread checks while one group is being stored. */
const READ_AHEAD = 96;
/** Checking takes longer than storing, so the main thread checks one skill in this many itself. */
const MAIN_THREAD_SHARE = 3;

/** Reads and checks a skill. A refusal is returned and not thrown, so that the rest of the upload continues. */
export async function readAndCheck(
  source: SkillSource,
  isOneOfMany = false,
): Promise<CheckedBundle | Refusal> {
  try {
    return await checkAnySkill(source, isOneOfMany);
  } catch (error) {
    return toRefusal(error);
  }
}

/** Yields each skill's outcome in order. Of many skills, the thread checks the next ones while the caller stores these. */
export async function* readAndCheckEach(
  sources: SkillSource[],
): AsyncGenerator<[index: number, CheckedBundle | Refusal]> {
  const ahead = new Map<number, Promise<CheckedBundle | Refusal>>();
  try {
    for (const [index, source] of sources.entries()) {
      const next = sources.length >= MANY_SKILLS && sources[index + READ_AHEAD];
      if (next && index % MAIN_THREAD_SHARE > 0 && !isLarge(next))
        ahead.set(index + READ_AHEAD, readAndCheck(next, true));
      yield [index, await (ahead.get(index) ?? readAndCheck(source))];
      ahead.delete(index);
    }
  } finally {
    // The caller may delete their files next.
    await Promise.all(ahead.values());
  }
}
