// A query is logged only when it is refused, so it needs only a label.

import { type Message, phrase } from "@/lib/platform/messages/message";

const QUERIES: [label: Message, names: string[]][] = [
  [phrase("View account"), ["people.getSelf", "people.getAccount"]],
  [phrase("View users"), ["people.list"]],
  [phrase("View namespaces"), ["namespaces.list"]],
  [phrase("View API tokens"), ["tokens.list"]],
  [phrase("View invitations"), ["invitations.get", "invitations.list"]],
  [phrase("View groups"), ["groups.listNames", "groups.list"]],
  [phrase("View schedules"), ["schedules.previewTiming", "schedules.get", "schedules.list"]],
  [phrase("View connected agents"), ["clients.list"]],
  [phrase("View share links"), ["shareLinks.list"]],
  [phrase("Open share link"), ["shareLinks.getArchive", "shareLinks.getIndex"]],
  [
    phrase("View skills"),
    ["skills.get", "skills.list", "tags.list", "skills.listDependents", "skills.listNeeds", "resources.list"],
  ],
  [phrase("View collections"), ["collections.get", "collections.list"]],
  [phrase("View skill files"), ["files.get", "resources.read", "versions.diff"]],
  [phrase("Download version"), ["versions.download"]],
  [phrase("View tests"), ["tests.get"]],
  [phrase("View reviews"), ["reviews.list", "reviews.getGate"]],
  [phrase("Pull marketplace"), ["marketplace.fetch"]],
  [phrase("View sources"), ["sources.get", "sources.list"]],
  [phrase("View routing"), ["routes.list", "routing.get", "golden.get"]],
  [phrase("Test description"), ["wording.check", "wording.try"]],
  [phrase("Suggest description"), ["wording.suggest"]],
  [phrase("View conflicts"), ["conflicts.list"]],
  [phrase("View audit log"), ["audit.getStatus", "audit.getWarning", "audit.list", "audit.getCheckpoint"]],
  [phrase("View secrets"), ["secrets.list"]],
  [phrase("View connections"), ["connections.list"]],
  [phrase("Test connection"), ["connections.try"]],
  [phrase("View approvals"), ["approvals.listDecisions", "approvals.listDecisionFilters", "approvals.list"]],
  [
    phrase("View approval policy"),
    ["approvalPolicies.getChoices", "skills.getApprovalPolicy", "namespaces.getApprovalPolicy"],
  ],
  [
    phrase("Test approval policy"),
    ["approvalPolicies.try", "skills.simulateApprovalPolicy", "namespaces.simulateApprovalPolicy"],
  ],
  [phrase("View notifications"), ["notifications.list"]],
  [phrase("View notification settings"), ["receivers.list", "notifications.getEmailChoices"]],
  [phrase("View delivery log"), ["deliveries.list"]],
  [phrase("View system health"), ["health.getMetrics", "health.get", "sandbox.get"]],
  [phrase("View retention settings"), ["retention.preview", "retention.get"]],
  [phrase("View restore checklist"), ["instance.getRestore"]],
  [phrase("View setup checklist"), ["checklist.get"]],
  [phrase("View runs"), ["runs.list", "runs.get", "runs.getStartOptions", "runs.getOptions"]],
  [phrase("Download run file"), ["runs.getFile"]],
  [phrase("View tasks"), ["tasks.get", "tasks.list"]],
  [
    phrase("View workspace"),
    [
      "runs.getWorkspace",
      "runs.getWorkspaceFile",
      "workspaces.getArchive",
      "workspaces.getFile",
      "workspaces.list",
    ],
  ],
  [
    phrase("View usage"),
    [
      "stats.listGaps",
      "stats.listSkills",
      "stats.listBreakdown",
      "stats.getUsage",
      "stats.getCanary",
      "usage.listUnregistered",
    ],
  ],
  [phrase("View skill audit"), ["reports.list", "reports.get"]],
  [phrase("Export skill audit"), ["reports.export"]],
];

export const QUERY_LABELS = new Map(QUERIES.flatMap(([label, names]) => names.map((name) => [name, label])));
