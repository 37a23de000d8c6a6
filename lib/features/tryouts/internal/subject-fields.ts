import { skillReference } from "@/lib/features/registry/shared/skill-id";
import { invalidInput } from "@/lib/platform/errors/errors";
import { id } from "@/lib/platform/kernel/inputs";
import { msg } from "@/lib/platform/messages/message";

import type { SubjectReference } from "../shared/subject";

export const subjectFields = { skill: skillReference.optional(), draft: id.optional() };

type Fields = { skill?: string; draft?: string };

export function toReference({ skill, draft }: Fields): SubjectReference {
  if (skill && !draft) return { skill };
  if (draft && !skill) return { draft };
  throw invalidInput([
    { field: "skill", message: msg("try_one_subject", "Name either a skill or a draft.") },
  ]);
}

export const subjectTarget = ({ skill, draft }: Fields) => skill ?? draft ?? "";
