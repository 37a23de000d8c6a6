import type { AuditRule } from "@/lib/features/insights/reports/shared/verdicts";
import type { SkillSection } from "@/lib/features/registry/shared/skill-page";
import { type Message, phrase } from "@/lib/platform/messages/message";

const ROLL_BACK = {
  advice: phrase("If a release caused this, roll it back."),
  label: phrase("View versions"),
  section: "versions",
} as const;
const editFiles = (advice: Message) => ({ advice, label: phrase("Edit files"), section: "files" }) as const;
const deprecate = (advice: Message) =>
  ({ advice, label: phrase("Deprecate skill"), section: "manage" }) as const;

/** What to do about a finding, and the section of the skill's page on which it is done. */
export const NEXT_STEPS: Record<AuditRule, { advice: Message; label: Message; section: SkillSection }> = {
  success_fell: ROLL_BACK,
  success_low: {
    advice: phrase("Start with the most common error codes."),
    label: phrase("View errors"),
    section: "usage",
  },
  unhelpful: {
    advice: phrase("Start with the comments of people whom the skill didn't help."),
    label: phrase("View feedback"),
    section: "feedback",
  },
  latency_rose: ROLL_BACK,
  parameters_wrong: editFiles(
    phrase("Improve the descriptions of these fields, or add defaults or aliases."),
  ),
  unused: {
    advice: phrase("An archived skill keeps its history and can be restored."),
    label: phrase("Archive skill"),
    section: "manage",
  },
  overlaps: deprecate(
    phrase("Deprecate one and redirect it to the other, or describe what each is not for."),
  ),
  called_together: deprecate(
    phrase("Combine the two into one skill or a chain, then deprecate this skill and redirect it."),
  ),
  rarely_chosen: {
    advice: phrase("Describe what the skill is for and what it is not for."),
    label: phrase("Edit description"),
    section: "routing",
  },
  many_parameters: editFiles(
    phrase("Publish a separate skill for each purpose, with only the parameters it needs."),
  ),
  several_jobs: editFiles(phrase("Publish a separate skill for each purpose, so that each is easy to find.")),
  no_owner: {
    advice: phrase("The owner is notified when the skill fails."),
    label: phrase("Change owner"),
    section: "manage",
  },
  no_version: editFiles(phrase("Add a line such as “version: 1.0.0”.")),
  no_tests: {
    advice: phrase("Add test cases to the tests/ folder."),
    label: phrase("View tests"),
    section: "tests",
  },
  unused_capabilities: editFiles(
    phrase("Remove them from permissions.allow. This may lower the skill's risk level."),
  ),
};
