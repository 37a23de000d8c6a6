import { z } from "zod";

import { issue } from "@/lib/platform/errors/zod-errors";
import type { Person } from "@/lib/platform/kernel/actor";
import { type Message, msg, verbatim } from "@/lib/platform/messages/message";

const ID = "[a-z0-9_-]{1,64}/[a-z0-9-]{1,200}";
const VERSION = "[\\w.+-]{1,256}";

export const skillId = z
  .string()
  .regex(
    new RegExp(`^${ID}$`),
    issue(msg("skill_id_invalid", "Must be namespace/slug, such as default/my-skill.")),
  );

export function namespaceOf(skill: string): string {
  return skill.split("/")[0]!;
}

export function slugOf(skill: string): string {
  return skill.split("/")[1]!;
}

/** A skill's id with an optional `@version` or `@label`. */
export const skillReference = z
  .string()
  .trim()
  .regex(
    new RegExp(`^${ID}(@${VERSION})?$`),
    issue(
      msg(
        "skill_reference_invalid",
        "Must be namespace/slug, with an optional @version or @label, such as default/my-skill@1.0.0.",
      ),
    ),
  );

export const versionNumber = z
  .string()
  .regex(
    new RegExp(`^${VERSION}$`),
    issue(msg("version_number_invalid", "Must be a version number, such as 1.2.0.")),
  );

/** Both labels mean the live version. */
export const LIVE_LABELS = ["live", "latest"];

/** Whether what follows an `@` is a label. A version starts with a digit, or a "v" and a digit. */
export function isLabel(selector: string): boolean {
  return !/^v?\d/i.test(selector);
}

export const labelName = z
  .string()
  .trim()
  .toLowerCase()
  .regex(
    /^[a-z][a-z0-9-]{0,39}$/,
    issue(msg("label_invalid", "Must start with a letter, and have up to 40 letters, digits and hyphens.")),
  )
  .refine(isLabel, issue(msg("label_like_version", "Must not look like a version number.")))
  .refine(
    (name) => ![...LIVE_LABELS, "canary"].includes(name),
    issue(msg("label_reserved", "This label is reserved.")),
  );

export const canSeeSkill = (person: Person, skill: string) => person.rolesByNamespace.has(namespaceOf(skill));

const HIDDEN_SKILL = msg("hidden_skill", "a skill that you can't see");

export function visibleSkillName(person: Person, skill: string): Message {
  return canSeeSkill(person, skill) ? verbatim(skill) : HIDDEN_SKILL;
}
