import type { ReactNode } from "react";

import { useT } from "#use-t";
import { TextLink } from "@/components/ui/link";
import type { AppliedRule } from "@/lib/features/approvals/policies/shared/policy-rule";
import { skillPageUrl } from "@/lib/features/registry/shared/skill-page";
import type { GateView } from "@/lib/platform/kernel/gate";
import { anyOf } from "@/lib/platform/messages/message";

const MAX_NAMES = 4;

/** Says who can approve a run or review a version. If the requester is the only approver, says what to do. */
export function ApproverNote({
  gate: { others, obstacle, onlyYou },
  verb,
  skill,
  rule,
  needed = rule?.approvals ?? 1,
}: {
  gate: GateView;
  verb: "approve" | "review";
  skill: string;
  /** The approval policy's rule, if one applies. */
  rule?: AppliedRule | null;
  /** How many approvals are still missing. */
  needed?: number;
}) {
  const t = useT();
  const names = [...(obstacle ? [] : [t("You")]), ...others];
  if (rule && names.length < needed) {
    return t(
      "This run needs {needed, plural, one {# approval} other {# approvals}}, but {available, plural, =0 {nobody} one {only # person} other {only # people}} can approve it. Ask an admin to add approvers to the rule.",
      { needed, available: names.length },
    );
  }
  if (onlyYou) {
    const people = (text: ReactNode) => <TextLink href="/settings/people">{text}</TextLink>;
    const access = (text: ReactNode) => <TextLink href={skillPageUrl(skill, "access")}>{text}</TextLink>;
    return verb === "approve"
      ? t.rich(
          "You are the only approver, and you can't approve your own run. An admin can <people>invite another approver</people>, or allow self-confirmation in <access>this skill's settings</access>.",
          { people, access },
        )
      : t.rich(
          "You are the only approver, and you can't review your own version. An admin can <people>invite another approver</people>, or allow self-review in <access>this skill's settings</access>.",
          { people, access },
        );
  }
  if (names.length === 0) {
    return verb === "approve"
      ? t("Nobody can approve this run right now. Ask an admin to assign an approver.")
      : t("Nobody can review this version right now. Ask an admin to assign an approver.");
  }
  const listed = anyOf(
    names.length > MAX_NAMES + 1
      ? [
          ...names.slice(0, MAX_NAMES),
          t("{count, plural, one {# other person} other {# other people}}", {
            count: names.length - MAX_NAMES,
          }),
        ]
      : names,
  );
  return verb === "approve"
    ? t("{names} can approve this run.", { names: listed })
    : t("{names} can review this version.", { names: listed });
}
