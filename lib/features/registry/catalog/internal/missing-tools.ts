import { describeMissingPrograms } from "@/lib/engine/sandbox/machine";
import { toolOf } from "@/lib/engine/sandbox/tools/document-tools";
import { liveMachines } from "@/lib/features/system/shared/workers";
import type { Db } from "@/lib/platform/database/database";
import type { Message } from "@/lib/platform/messages/message";

/** Scripts often try several of a tool's names, such as `magick` and then `convert`, so any one of them will do. */
export async function describeMissingTools(db: Db, programs: string[]): Promise<Message | null> {
  if (programs.length === 0) return null;
  const namesOf = (program: string) => toolOf(program)?.programs ?? [program];
  const machines = await liveMachines(db, programs.flatMap(namesOf));
  const present = new Set(machines.flatMap((machine) => machine.programs));
  const missing = programs.filter((program) => !namesOf(program).some((name) => present.has(name)));
  return machines[0] && missing.length > 0 ? describeMissingPrograms(machines[0], missing) : null;
}
