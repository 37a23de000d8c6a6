// Everything that Skillyard does in the background. Workers run this list, and the web server must not import it.

export { expireApprovals } from "./approvals/jobs/expire-approvals";
export { flagOutdatedApprovals } from "./approvals/jobs/flag-outdated-approvals";
export { remindApprovers } from "./approvals/jobs/remind-approvers";
export { sealNewEvents } from "./audit/jobs/seal-new-events";
export { expireGroupRoles } from "./identity/jobs/expire-group-roles";
export { stopWorkOfEndedTokens } from "./identity/jobs/stop-work-of-ended-tokens";
export { generateReport } from "./insights/reports/jobs/generate-report";
export { queueScheduledReport } from "./insights/reports/jobs/queue-scheduled-report";
export { countNewUsage } from "./insights/usage/jobs/count-new-usage";
export { flagSuccessDrops } from "./insights/usage/jobs/flag-success-drops";
export { pruneDeliveries } from "./notifications/jobs/prune-deliveries";
export { sendDeliveries } from "./notifications/jobs/send-deliveries";
export { flagCanaries } from "./registry/canaries/jobs/flag-canaries";
export { syncSources } from "./registry/sources/jobs/sync-sources";
export { embedSkills } from "./routing/jobs/embed-skills";
export { runGoldenRound } from "./routing/jobs/golden-round";
export { advanceStalledChains } from "./runs/jobs/advance-stalled-chains";
export { deleteExpiredUploads } from "./runs/jobs/delete-expired-uploads";
export { queueHeldRuns } from "./runs/jobs/queue-held-runs";
export { recoverRuns } from "./runs/jobs/recover-runs";
export { requeueStrandedRuns } from "./runs/jobs/requeue-stranded-runs";
export { testVersions } from "./runs/jobs/test-versions";
export { fireSchedules } from "./schedules/jobs/fire-schedules";
export { followRiskChanges } from "./schedules/jobs/follow-risk";
export { prunePayloads } from "./system/retention/jobs/prune-payloads";
