// Turns one skill's data into its findings and its verdict.

import { type Message, msg, sentences } from "@/lib/platform/messages/message";

import { MIN_SAMPLE } from "../../shared/significance";
import type { AuditFinding } from "../shared/entry";
import { type AuditRule, type AuditVerdict, REPORT_DAYS, RULES, VERDICT_NAMES } from "../shared/verdicts";
import { CHECKS, describeReporting, isIdle, type SkillAuditData } from "./checks";

export function judgeSkill(skill: SkillAuditData): {
  verdict: AuditVerdict;
  reason: Message | null;
  findings: AuditFinding[];
} {
  const others: Partial<Record<AuditRule, string>> = {
    overlaps: skill.overlap?.other,
    called_together: skill.companion?.other,
  };
  const findings = (Object.keys(CHECKS) as AuditRule[]).flatMap((rule) => {
    const evidence = CHECKS[rule](skill);
    return evidence ? [{ rule, evidence, other: others[rule] ?? null }] : [];
  });
  const [byUse, reason] = judgeUse(skill);
  const verdict = VERDICT_NAMES.find(
    (each) => each === byUse || findings.some(({ rule }) => RULES[rule].verdict === each),
  )!;
  return { verdict, reason: verdict === byUse ? reason : null, findings };
}

/** The verdict and reason from usage alone, which apply unless a finding gives a more urgent verdict. */
function judgeUse(skill: SkillAuditData): [AuditVerdict, Message] {
  const { calls, loads } = skill.now;
  const uses = msg(
    "evidence_uses",
    "{calls, plural, one {# call} other {# calls}} and {loads, plural, one {# load} other {# loads}} in {days} days.",
    { calls, loads, days: REPORT_DAYS },
  );
  if (isIdle(skill))
    return [
      "not_measured",
      sentences(
        msg("evidence_not_measured", "No use was recorded, but too few users report usage to be sure."),
        describeReporting(skill),
      ),
    ];
  if (calls + loads >= MIN_SAMPLE) return ["keep", uses];
  if (calls + loads === 0 && !skill.isNew)
    return [
      "keep",
      msg(
        "evidence_depended_on",
        "Not used in {days} days, but another skill, a schedule or a redirect depends on this skill.",
        { days: REPORT_DAYS },
      ),
    ];
  const needed = msg("evidence_too_few", "A verdict on usage needs at least {min} uses.", {
    min: MIN_SAMPLE,
  });
  return [
    "too_few",
    skill.isNew
      ? sentences(msg("evidence_new_skill", "This skill is new."), uses, needed)
      : sentences(uses, needed),
  ];
}
