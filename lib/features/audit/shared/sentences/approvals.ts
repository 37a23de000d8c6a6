// Approvals, their policies, and schedules with their standing approvals.

import { phrase } from "@/lib/platform/messages/message";

import type { Actions } from "./action";

export const APPROVAL_ACTIONS: Actions = {
  "runs.decide": {
    label: phrase("Approve or reject run"),
    done: (after) => {
      if (after.decision !== "approve" && after.selfConfirmed)
        return phrase("{actor} rejected their own run of {skill}");
      if (after.decision !== "approve") return phrase("{actor} rejected a run of {skill}");
      if (after.selfConfirmed && after.beyondPreview)
        return phrase("{actor} approved their own run of {skill}, allowing all of the skill's permissions");
      if (after.selfConfirmed) return phrase("{actor} approved their own run of {skill}");
      return after.beyondPreview
        ? phrase("{actor} approved a run of {skill}, allowing all of the skill's permissions")
        : phrase("{actor} approved a run of {skill}");
    },
  },
  "runs.applyPolicy": {
    label: phrase("Apply approval policy"),
    done: (after) => {
      if (after.outcome === "allow")
        return phrase("{actor} allowed a run of {skill} under its approval policy");
      return after.outcome === "deny"
        ? phrase("{actor} denied a run of {skill} under its approval policy")
        : phrase("{actor} required approval for a run of {skill} under its approval policy");
    },
  },
  "runs.lapseDecision": {
    label: phrase("Discard invalid approval"),
    done: phrase(
      "{actor} discarded the approval of a run of {skill} by {approver}, who can no longer approve it",
    ),
  },
  "runs.expire": {
    label: phrase("Expire approval request"),
    done: phrase("{actor} marked a request to run {skill} as expired"),
  },
  "skills.setApprovalPolicy": {
    label: phrase("Change skill approval policy"),
    done: phrase("{actor} changed the approval policy of {target}"),
  },
  "namespaces.setApprovalPolicy": {
    label: phrase("Change namespace approval policy"),
    done: phrase("{actor} changed the approval policy of the namespace {target}"),
  },
  "schedules.create": {
    label: phrase("Create schedule"),
    done: phrase("{actor} created a schedule for {skill}: {cron} ({timeZone})"),
  },
  "schedules.update": {
    label: phrase("Update schedule"),
    done: (after) => {
      if (after.changed) return phrase("{actor} changed a schedule of {skill}");
      return after.active
        ? phrase("{actor} resumed or renamed a schedule of {skill}")
        : phrase("{actor} paused a schedule of {skill}");
    },
  },
  "schedules.read": {
    label: phrase("View another user's schedule"),
    done: phrase("{actor} viewed a schedule of {skill} owned by {owner}"),
  },
  "schedules.remove": {
    label: phrase("Delete schedule"),
    done: phrase("{actor} deleted a schedule of {skill}"),
  },
  "schedules.try": { label: phrase("Test schedule"), done: phrase("{actor} tested a schedule of {skill}") },
  "schedules.fire": {
    label: phrase("Start scheduled run"),
    done: (after) =>
      after.needsApproval
        ? phrase("{actor} requested approval for a scheduled run of {skill}")
        : phrase("{actor} started a scheduled run of {skill}"),
  },
  "schedules.miss": {
    label: phrase("Skip scheduled run"),
    done: phrase("{actor} skipped a scheduled run of {skill}"),
  },
  "schedules.stop": {
    label: phrase("Stop schedule"),
    done: phrase("{actor} stopped a schedule of {skill} because its owner can no longer run the skill"),
  },
  "standingApprovals.grant": {
    label: phrase("Grant standing approval"),
    done: (after) => {
      if (after.approvalsMissing)
        return phrase(
          "{actor} agreed to a standing approval for a schedule of {skill}, which needs more approvers",
        );
      return after.selfConfirmed
        ? phrase(
            "{actor} granted their own schedule of {skill} a standing approval for up to {cap, plural, one {# run} other {# runs}}",
          )
        : phrase(
            "{actor} granted a schedule of {skill} a standing approval for up to {cap, plural, one {# run} other {# runs}}",
          );
    },
  },
  "standingApprovals.revoke": {
    label: phrase("Revoke standing approval"),
    done: phrase("{actor} revoked the standing approval for a schedule of {skill}"),
  },
  "standingApprovals.use": {
    label: phrase("Use standing approval"),
    done: phrase(
      "{actor} approved a run of {skill} under a standing approval from {approver} (run {use} of {cap})",
    ),
  },
};
