import { phrase } from "@/lib/platform/messages/message";

/** The notifications that also go out by email and webhook. A key is a webhook's `type`, so it must never change. */
export const KINDS = {
  approval_needed: {
    label: phrase("Approval needed"),
    when: phrase("A run or a schedule is waiting for approval."),
  },
  approval_expiring: {
    label: phrase("Approval expiring"),
    when: phrase("An approval request is about to expire."),
  },
  approval_decided: {
    label: phrase("Approval decided"),
    when: phrase("A request was approved or rejected, or expired."),
  },
  run_cancelled: {
    label: phrase("Run cancelled"),
    when: phrase("Someone other than the requester cancelled a run."),
  },
  run_failed: {
    label: phrase("Run failed"),
    when: phrase("An approved or scheduled run failed, or a run was lost."),
  },
  schedule_stopped: {
    label: phrase("Schedule stopped"),
    when: phrase("A schedule can't continue, or someone other than its owner paused or removed it."),
  },
  review_needed: { label: phrase("Review needed"), when: phrase("A version is waiting for review.") },
  review_decided: { label: phrase("Review decided"), when: phrase("A version was approved or rejected.") },
  proposal_opened: {
    label: phrase("Proposal opened"),
    when: phrase("Someone proposed a new skill or a change."),
  },
  proposal_updated: {
    label: phrase("Proposal updated"),
    when: phrase("Someone commented on a proposal, or edited it."),
  },
  proposal_decided: {
    label: phrase("Proposal closed"),
    when: phrase("A proposal was accepted, declined or withdrawn."),
  },
  success_fell: {
    label: phrase("Success rate dropped"),
    when: phrase("A skill suddenly fails more often, or a canary performs worse than the live version."),
  },
  canary_rolled_back: {
    label: phrase("Canary rolled back"),
    when: phrase("A canary ended without being promoted."),
  },
  roles_expiring: {
    label: phrase("Roles expiring"),
    when: phrase(
      "Roles from groups are expiring or have expired, because the user hasn't used single sign-on recently.",
    ),
  },
  token_expiring: {
    label: phrase("API token expiring"),
    when: phrase("An API token that is in use expires within a week."),
  },
  skill_changed: {
    label: phrase("Skill changed"),
    when: phrase(
      "A skill was yanked, rolled back, deprecated, archived or restored, or got a minimum version.",
    ),
  },
  recalled_skill_used: {
    label: phrase("Recalled skill used"),
    when: phrase("An agent used a version that was recalled, or rejected in review."),
  },
  budget_low: {
    label: phrase("Token budget low"),
    when: phrase("A namespace has used 80% of its monthly token budget, or all of it."),
  },
  report_ready: { label: phrase("Report ready"), when: phrase("A skill audit report is ready.") },
};

export type NotificationKind = keyof typeof KINDS;

export const KIND_NAMES = Object.keys(KINDS) as NotificationKind[];
