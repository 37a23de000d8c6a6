// The words for audit events. An action needs no entry here: without one, its words are made from its name.

import type { JsonObject } from "@/lib/platform/json/json";
import { plural } from "@/lib/platform/text/wording";

interface EventFacts {
  action: string;
  target: string;
  skill: string | null;
  namespace: string | null;
  refusal: string | null;
  after: JsonObject | null;
}

/** The fields of an event's `after`, as text. False and null are empty. */
type Fields = Record<string, string>;

/** `$target` and `$skill` are placeholders for the event's columns. */
type Phrase = string | ((after: Fields, facts: EventFacts) => string);

const verdict = (after: Fields) => (after.decision === "approve" ? "approved" : "rejected");
const inNamespace = ({ namespace }: EventFacts) => (namespace ? ` in ${namespace}` : "");
const refusalOf = ({ refusal }: EventFacts) => refusal?.replaceAll("_", " ");
const requestedRun = (after: Fields) => {
  if (after.snippet)
    return after.needsApproval ? "asked to run a snippet with $skill" : "started a snippet with $skill";
  if (after.dryRun) return "started a dry run of $skill";
  return after.needsApproval ? "asked to run $skill" : "started a run of $skill";
};

/** `label` completes "tried to …", and names the action in the audit page's filter. */
export const SENTENCES: Record<string, { label: string; done: Phrase; refused?: Phrase }> = {
  "runs.start": { label: "start a run", done: requestedRun },
  "runs.startSnippet": { label: "run a snippet", done: requestedRun },
  "runs.repeat": { label: "repeat a run", done: (after) => `${requestedRun(after)} again` },
  "runs.startFallback": {
    label: "fall back from a run",
    done: (after) => `${requestedRun(after)} as a fallback`,
  },
  "runs.startStep": {
    label: "start a chain's step",
    done: (after) => `${requestedRun(after)} as the step ${after.step} of a chain`,
  },
  "uploads.createLinks": { label: "create an upload link", done: "created the upload link $target" },
  "uploads.receive": { label: "upload a file", done: "uploaded a file through the link $target" },
  "runs.resume": { label: "resume a chain", done: "resumed a run of $skill" },
  "runs.decide": {
    label: "decide a run",
    done: (after) =>
      `${verdict(after)} ${after.selfConfirmed ? "their own" : "a"} run of $skill${after.beyondPreview ? ", for all that it is granted" : ""}`,
  },
  "runs.applyPolicy": {
    label: "apply an approval policy",
    done: (after) =>
      after.outcome === "allow"
        ? "allowed a run of $skill under its approval policy"
        : after.outcome === "deny"
          ? "denied a run of $skill under its approval policy"
          : "asked for approval of a run of $skill under its approval policy",
  },
  "runs.lapseDecision": {
    label: "discard a lapsed approval",
    done: (after) =>
      `discarded the approval of a run of $skill by ${after.approver}, who may no longer approve it`,
  },
  "runs.read": {
    label: "read another's run",
    done: (after) => `read a run of $skill that ${after.requester} asked for`,
  },
  "routes.read": {
    label: "read another's routed requests",
    done: (_, facts) => `read routed requests of $target${inNamespace(facts)}`,
  },
  "runs.cancel": { label: "cancel a run", done: "cancelled a run of $skill" },
  "runs.effect": {
    label: "use a capability",
    done: (after) => `attempted ${after.capability} for a run of $skill`,
    refused: (after) => `refused ${after.capability} to a run of $skill`,
  },
  "runs.effectOutcome": {
    label: "record an effect's outcome",
    done: (after) => `recorded the outcome of ${after.capability} for a run of $skill: ${after.outcome}`,
  },
  "runs.finish": {
    label: "end a run",
    done: (after) => `ended a run of $skill: ${after.status?.replace("_", " ")}`,
  },
  "runs.preview": {
    label: "preview a run",
    done: (after) => `made ${after.complete ? "a" : "an incomplete"} preview of a run of $skill`,
  },
  "tests.request": { label: "run a version's tests", done: "asked for the tests of $target to be run" },
  "runs.expire": { label: "expire a request", done: "expired a request to run $skill" },
  "runs.requeue": {
    label: "queue a run again",
    done: "queued a run of $skill again, as its worker had stopped",
  },

  "workspaces.empty": {
    label: "empty a workspace",
    done: ({ deleted }) =>
      `deleted ${plural(Number(deleted), "file")} from the workspace of the task $target`,
  },
  "workspaces.prune": {
    label: "prune a workspace",
    done: ({ deleted }) =>
      `pruned ${plural(Number(deleted), "file")} from the unused workspace of the task $target`,
  },
  "tasks.update": {
    label: "change a task",
    done: (after) =>
      after.changesDigest
        ? "changed the state of the task $target"
        : `marked the task $target ${after.status}`,
  },

  "schedules.create": {
    label: "make a schedule",
    done: (after) => `scheduled $skill for ${after.cron} in ${after.timeZone}`,
  },
  "schedules.update": {
    label: "change a schedule",
    done: (after) =>
      `${after.changed ? "changed" : after.active ? "resumed or renamed" : "paused"} a schedule of $skill`,
  },
  "schedules.read": {
    label: "read another's schedule",
    done: (after) => `read a schedule of $skill that ${after.owner} owns`,
  },
  "schedules.remove": { label: "remove a schedule", done: "removed a schedule of $skill" },
  "schedules.try": { label: "try a schedule", done: "tried a schedule of $skill" },
  "schedules.fire": { label: "fire a schedule", done: (after) => `${requestedRun(after)} by a schedule` },
  "schedules.miss": {
    label: "miss a schedule's time",
    done: "started no run of $skill when its schedule was due",
  },
  "schedules.stop": {
    label: "stop a schedule",
    done: "stopped a schedule of $skill, which its owner may no longer run",
  },
  "standingApprovals.grant": {
    label: "give a standing approval",
    done: (after) =>
      after.approvalsMissing
        ? "agreed to a standing approval for a schedule of $skill, which needs more approvers"
        : `gave ${after.selfConfirmed ? "their own" : "a"} schedule of $skill a standing approval for up to ${after.cap} runs`,
  },
  "standingApprovals.revoke": {
    label: "revoke a standing approval",
    done: "revoked the standing approval of a schedule of $skill",
  },
  "standingApprovals.use": {
    label: "use a standing approval",
    done: (after) =>
      `approved a run of $skill under the standing approval of ${after.approver}, use ${after.use} of ${after.cap}`,
  },

  "skills.upload": { label: "upload skills", done: "uploaded skills to $target" },
  "versions.publish": {
    label: "publish a version",
    done: (after) => {
      if (after.status === "unchanged") return `had $target synced from the folder ${after.folder}`;
      return `published $target${after.source ? " from its source" : ""}${after.status === "in_review" ? " for review" : ""}`;
    },
  },
  "versions.review": {
    label: "review a version",
    done: (after) => `${verdict(after)} ${after.selfReviewed ? "their own version " : ""}$target in review`,
  },
  "findings.accept": {
    label: "accept a finding",
    done: (after) =>
      `${after.accepted ? "accepted" : "withdrew the acceptance of"} the finding ${after.rule} in ${after.file} of $target`,
  },
  "packages.add": {
    label: "add a package",
    done: (after) => `published $target to add the package ${after.package}`,
  },
  "packages.remove": {
    label: "remove a package",
    done: (after) => `published $target to remove the package ${after.package}`,
  },
  "versions.edit": { label: "edit a version", done: "published $target by editing an earlier version" },
  "versions.release": {
    label: "release a version",
    done: (after) =>
      `${after.isRollback ? "rolled back to" : "released"} $target${after.canary ? `, with ${after.canary} as a canary for ${after.percent}% of runs` : ""}`,
  },
  "skills.flagFall": { label: "flag a fall in success", done: "found that $skill has begun to fail" },
  "reports.request": { label: "ask for a skill audit", done: "asked for a skill audit" },
  "reports.make": { label: "make a skill audit", done: (after) => `audited ${after.skills} skills` },
  "reports.setSchedule": {
    label: "schedule the skill audit",
    done: (after) =>
      after.every === "never"
        ? "turned off the scheduled skill audit"
        : `had the skill audit run every ${after.every}`,
  },
  "findings.followUp": {
    label: "assign or snooze a finding",
    done: (after) => `followed up the finding “${after.rule?.replaceAll("_", " ")}” on $skill`,
  },
  "canaries.flag": { label: "flag a canary", done: "flagged the canary $target as doing worse" },
  "labels.set": {
    label: "set a label",
    done: (after) =>
      after.version
        ? `pointed the label ${after.label} of $target at ${after.version}`
        : `removed the label ${after.label} from $target`,
  },
  "skills.setMinimum": {
    label: "set a minimum version",
    done: (after) =>
      after.minimumVersion
        ? `set the minimum version of $target to ${after.minimumVersion}`
        : "lifted the minimum version of $target",
  },
  "skills.deprecate": {
    label: "deprecate a skill",
    done: (after) => `deprecated $target in favour of ${after.replacement}`,
  },
  "skills.reinstate": { label: "end a deprecation", done: "ended the deprecation of $target" },
  "skills.archive": {
    label: "archive or restore a skill",
    done: (after) => `${after.archived ? "archived" : "restored"} $target`,
  },
  "skills.organize": {
    label: "change a skill's tags or owner",
    done: (after) => {
      if (after.ownerGroup) return `handed $target to the group ${after.ownerGroup}`;
      return after.owner ? `handed $target to ${after.owner}` : "changed the tags of $target";
    },
  },
  "skills.organizeMany": { label: "change many skills' tags or owner", done: "changed many skills" },
  "skills.import": { label: "import a repository", done: "imported a repository into $target" },
  "skills.flagGone": {
    label: "flag a skill as gone from its source",
    done: (after) =>
      `found $target ${after.renamedTo ? `renamed to ${after.renamedTo}` : "deleted"} at its source`,
  },
  "skills.detach": { label: "keep a skill without its source", done: "kept $target without its source" },
  "sources.create": {
    label: "add a source",
    done: (after, facts) => `added the source ${after.location}${inNamespace(facts)}`,
  },
  "sources.update": { label: "change a source", done: (after) => `changed the source ${after.location}` },
  "sources.remove": { label: "remove a source", done: "removed the source $target" },
  "sources.sync": { label: "sync a source", done: (after) => `asked for a sync of ${after.location}` },
  "sources.fail": { label: "end a sync", done: (after) => `failed to sync ${after.location}` },
  "versions.yank": { label: "yank a version", done: "yanked $target" },
  "versions.withdraw": {
    label: "withdraw a version from review",
    done: "withdrew $target from review, because its source no longer has it",
  },
  "skills.restrict": { label: "restrict a skill", done: "changed who may run $target" },
  "skills.configure": { label: "change a skill's settings", done: "changed the settings of $target" },
  "skills.setApprovalPolicy": {
    label: "change a skill's approval policy",
    done: "changed the approval policy of $target",
  },
  "namespaces.setApprovalPolicy": {
    label: "change a namespace's approval policy",
    done: "changed the approval policy of the namespace $target",
  },
  "namespaces.create": {
    label: "make a namespace",
    done: (after) => `made the ${after.visibility} namespace $target`,
  },
  "namespaces.configure": {
    label: "change a namespace",
    done: "changed the settings of the namespace $target",
  },

  "routes.create": { label: "route a request", done: "routed a request" },
  "requests.keep": {
    label: "keep a request",
    done: (after) =>
      `added ${after.kind === "example" ? "an example" : "a golden case"}${after.modelWritten ? ", written by a model," : ""} to $target`,
  },
  "requests.drop": {
    label: "remove a kept request",
    done: "removed an example or a golden case from $target",
  },
  "wording.set": { label: "change a description", done: "published $target with another description" },
  "conflicts.dismiss": {
    label: "dismiss a conflict",
    done: (after) =>
      `${after.dismissed ? "dismissed" : "brought back"} the conflict of $target with ${after.other}`,
  },

  "skills.load": { label: "load a skill", done: "loaded $target" },
  "installs.record": { label: "record an install", done: "installed $target" },
  "usage.report": { label: "report usage", done: "reported usage" },
  "usage.reportHook": { label: "report usage from a hook", done: "reported usage" },
  "tools.list": { label: "list functions", done: "listed functions" },
  "tools.call": { label: "call a function", done: "called a function" },
  "shareLinks.create": {
    label: "make a share link",
    done: (after, facts) => `made a share link for ${after.skills || "all skills"}${inNamespace(facts)}`,
  },
  "shareLinks.revoke": {
    label: "revoke a share link",
    done: (_, facts) => `revoked a share link${inNamespace(facts)}`,
  },

  "connections.set": {
    label: "set a connection",
    done: (after) => `set the connection $target to ${after.host}`,
  },
  "connections.remove": { label: "remove a connection", done: "removed the connection $target" },
  "secrets.set": { label: "set a secret", done: "set the secret $target" },
  "secrets.remove": { label: "remove a secret", done: "removed the secret $target" },

  "retention.set": {
    label: "set the retention period",
    done: ({ days }) =>
      days ? `set the retention period to ${plural(Number(days), "day")}` : "turned pruning off",
  },
  "retention.prune": {
    label: "prune",
    done: ({ days, runs, routes }) =>
      `pruned what was older than ${plural(Number(days), "day")}, including ${plural(Number(runs), "run")} and ${plural(Number(routes), "routed request")}`,
  },

  "sessions.start": { label: "sign in", done: "signed in", refused: "failed to sign in as $target" },
  "sessions.end": { label: "sign out", done: "signed out" },
  "sessions.endAll": { label: "sign out everywhere", done: "signed out everywhere" },
  "sessions.startThroughIssuer": {
    label: "sign someone in",
    done: "signed in through single sign-on",
    refused: (_, facts) => `turned $target away: ${refusalOf(facts)}`,
  },
  "sessions.createLink": { label: "make a sign-in link", done: "made a sign-in link for $target" },
  "sessions.startByLink": { label: "sign in by a link", done: "signed in by a link from skillyard admin" },
  "people.link": {
    label: "link an account",
    done: (after) =>
      `${after.isNew ? "made an account for" : "linked the account of"} $target, known to ${after.issuer}${after.endedCredentials ? ", and ended its password, sign-ins and tokens" : ""}`,
  },
  "people.unlink": { label: "unlink an account", done: "unlinked $target from single sign-on" },
  "people.changePassword": { label: "change their password", done: "changed their password" },
  "people.requestReset": {
    label: "ask for a password reset",
    done: "asked for a password reset for $target",
  },
  "people.resetPassword": { label: "reset a password", done: "reset their password through a mailed link" },
  "people.create": {
    label: "make an account",
    done: (after, facts) => `added $target as ${after.roles}${inNamespace(facts)}`,
  },
  "serviceAccounts.create": {
    label: "create a service account",
    done: (after, facts) => `created the service account $target as ${after.roles}${inNamespace(facts)}`,
  },
  "people.setRoles": {
    label: "change roles",
    done: (after, facts) => `set the roles of $target${inNamespace(facts)} to ${after.roles || "none"}`,
  },
  "people.setGroups": {
    label: "change a person's groups",
    done: (after) =>
      after.groups ? `set the groups of $target to ${after.groups}` : "removed $target from every group",
  },
  "groups.set": {
    label: "create or change a group",
    done: (after) => (after.isNew ? "created the group $target" : "changed the group $target"),
  },
  "groups.delete": { label: "delete a group", done: "deleted the group $target" },
  "people.setPassword": { label: "set a password", done: "set a new password for $target" },
  "people.setDisabled": {
    label: "disable or enable a person",
    done: (after) => `${after.disabled ? "disabled" : "enabled"} $target`,
  },
  "invitations.createFirst": { label: "invite the first admin", done: "made the link for the first admin" },
  "invitations.create": {
    label: "invite someone",
    done: (after, facts) => `invited $target as ${after.roles}${inNamespace(facts)}`,
  },
  "invitations.accept": {
    label: "accept an invitation",
    done: (after, facts) => `joined as ${after.roles}${inNamespace(facts)}`,
  },
  "invitations.claim": {
    label: "accept a further invitation",
    done: (after, facts) => `accepted an invitation, and is now ${after.roles}${inNamespace(facts)}`,
  },
  "invitations.withdraw": { label: "withdraw an invitation", done: "withdrew the invitation for $target" },
  "tokens.create": { label: "make an API token", done: (after) => `made an API token for ${after.owner}` },
  "tokens.revoke": { label: "revoke an API token", done: "revoked an API token" },
  "receivers.setMailServer": {
    label: "set the mail server",
    done: (after) => `set the mail server to ${after.host}`,
  },
  "receivers.createWebhook": {
    label: "add a webhook",
    done: (after) => `added the webhook ${after.name}, at ${after.host}`,
  },
  "receivers.updateWebhook": {
    label: "change a webhook",
    done: (after) => `changed the webhook ${after.name}`,
  },
  "receivers.remove": {
    label: "remove a receiver of notifications",
    done: "stopped sending notifications to $target",
  },
  "receivers.try": {
    label: "send a test notification",
    done: (after) => `sent a test notification to ${after.to}`,
  },
  "backups.create": { label: "take a backup", done: "took the backup $target" },
  "backups.restore": {
    label: "restore a backup",
    done: (after) => `restored the backup $target, taken at ${after.takenAt}`,
  },
  "instance.reopen": {
    label: "reopen the instance",
    done: "reopened the instance after the restore of $target",
  },
  "audit.verify": {
    label: "verify the audit log",
    done: (after) => `verified the audit log, and found it ${after.intact ? "intact" : "not intact"}`,
  },
  "audit.export": { label: "export the audit log", done: "exported events from the audit log" },
  "audit.exportRuns": {
    label: "export the evidence of runs",
    done: "exported the evidence of high-risk runs",
  },
  "audit.exportRoles": { label: "export the evidence of roles", done: "exported the evidence of roles" },
  "deliveries.retry": { label: "retry a delivery", done: (after) => `retried a delivery to ${after.to}` },
  "notifications.setEmailChoices": {
    label: "choose their emails",
    done: "chose which notifications reach them by email",
  },
  "notifications.markRead": { label: "mark notifications as read", done: "marked notifications as read" },
};

/** A query is only logged when it is refused. These verbs in its name mean that it reads. */
const QUERY_NAME = /^(\w+)\.(get|list|read|try|check|suggest|preview|diff|download|export)(?![a-z])/;

/** `shareLinks.setNote` becomes “share links: set note”. */
const quoteAction = (action: string) =>
  `“${action.replace(".", ": ").replace(/[A-Z]/g, " $&").toLowerCase()}”`;

export function labelOfAction(action: string): string {
  return SENTENCES[action]?.label ?? `perform ${quoteAction(action)}`;
}

/** What follows the actor's name in the log. */
export function toSentence(facts: EventFacts): string {
  const { action, refusal, target, skill } = facts;
  const phrase = SENTENCES[action]?.[refusal ? "refused" : "done"];
  if (!phrase) return defaultSentence(facts);
  const after = Object.fromEntries(
    Object.entries(facts.after ?? {}).map(([key, value]) => [key, asText(value)]),
  );
  const values: Fields = { $target: target, $skill: skill || target, $$: "$" };
  const template = typeof phrase === "string" ? phrase : phrase(after, facts);
  return template.replace(/\$(target|skill|\$)/g, (placeholder) => values[placeholder]!);
}

function defaultSentence(facts: EventFacts): string {
  const { action, refusal, target } = facts;
  if (!refusal) return `performed ${quoteAction(action)}${target && ` on ${target}`}`;
  const subject = !SENTENCES[action] && QUERY_NAME.exec(action)?.[1];
  const attempt = subject ? `read ${subject}` : labelOfAction(action);
  return `tried to ${attempt}${target && ` (${target})`} and was refused: ${refusalOf(facts)}`;
}

function asText(value: unknown): string {
  if (Array.isArray(value)) return value.map(asText).join(", ");
  if (value === null || value === false) return "";
  // Each "$" is doubled, so that a user's text is never taken for a placeholder.
  return (typeof value === "string" ? value : JSON.stringify(value)).replaceAll("$", () => "$$");
}
