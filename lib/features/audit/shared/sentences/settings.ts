// Namespaces, connections, notifications, and the upkeep of the instance and its audit log.

import { phrase } from "@/lib/platform/messages/message";

import type { Actions } from "./action";

export const SETTINGS_ACTIONS: Actions = {
  "namespaces.create": {
    label: phrase("Create namespace"),
    done: (after) =>
      after.visibility === "private"
        ? phrase("{actor} created the private namespace {target}")
        : phrase("{actor} created the open namespace {target}"),
  },
  "namespaces.configure": {
    label: phrase("Change namespace settings"),
    done: phrase("{actor} changed the settings of the namespace {target}"),
  },
  "connections.set": {
    label: phrase("Save connection"),
    done: phrase("{actor} set the connection {target} to {host}"),
  },
  "connections.remove": {
    label: phrase("Remove connection"),
    done: phrase("{actor} removed the connection {target}"),
  },
  "secrets.set": { label: phrase("Save secret"), done: phrase("{actor} set the secret {target}") },
  "secrets.remove": { label: phrase("Remove secret"), done: phrase("{actor} removed the secret {target}") },
  "receivers.setMailServer": {
    label: phrase("Set mail server"),
    done: phrase("{actor} set the mail server to {host}"),
  },
  "receivers.createWebhook": {
    label: phrase("Add webhook"),
    done: phrase("{actor} added the webhook {name} at {host}"),
  },
  "receivers.updateWebhook": {
    label: phrase("Update webhook"),
    done: phrase("{actor} changed the webhook {name}"),
  },
  "receivers.remove": {
    label: phrase("Remove webhook or mail server"),
    done: phrase("{actor} stopped sending notifications to {target}"),
  },
  "receivers.try": {
    label: phrase("Send test notification"),
    done: phrase("{actor} sent a test notification to {to}"),
  },
  "deliveries.retry": { label: phrase("Retry delivery"), done: phrase("{actor} retried a delivery to {to}") },
  "notifications.setEmailChoices": {
    label: phrase("Change email preferences"),
    done: phrase("{actor} changed their email preferences"),
  },
  "favourites.set": { label: phrase("Change favourites"), done: phrase("{actor} changed their favourites") },
  "notifications.markRead": {
    label: phrase("Mark notifications as read"),
    done: phrase("{actor} marked notifications as read"),
  },
  "loadPolicy.set": {
    label: phrase("Set which skills agents may load"),
    done: (after) =>
      after.approvedOnly
        ? phrase("{actor} blocked unapproved skills in agents")
        : phrase("{actor} allowed unapproved skills in agents"),
  },
  "routing.setLocalModel": {
    label: phrase("Turn semantic routing on or off"),
    done: (after) =>
      after.enabled
        ? phrase("{actor} turned on semantic routing")
        : phrase("{actor} turned off semantic routing"),
  },
  "prices.set": { label: phrase("Set model prices"), done: phrase("{actor} changed the model prices") },
  "budgets.set": {
    label: phrase("Set token budget"),
    done: (_, { after }) =>
      after?.monthlyTokens === null
        ? phrase("{actor} removed the token budget of {target}")
        : phrase("{actor} set the monthly budget of {target} to {monthlyTokens, number} tokens"),
  },
  "budgets.notify": {
    label: phrase("Warn about token budget"),
    done: phrase(
      "{actor} warned that {target} has used {usedTokens, number} of its {monthlyTokens, number} tokens",
    ),
  },
  "retention.set": {
    label: phrase("Set retention period"),
    done: (after) =>
      after.days
        ? phrase("{actor} set the retention period to {days, plural, one {# day} other {# days}}")
        : phrase("{actor} turned off automatic deletion of old data"),
  },
  "retention.prune": {
    label: phrase("Delete old data"),
    done: phrase(
      "{actor} deleted data older than {days, plural, one {# day} other {# days}}, including that of {runs, plural, one {# run} other {# runs}} and {routes, plural, one {# routed request} other {# routed requests}}",
    ),
  },
  "backups.create": { label: phrase("Create backup"), done: phrase("{actor} created the backup {target}") },
  "backups.restore": {
    label: phrase("Restore backup"),
    done: phrase("{actor} restored the backup {target}, taken at {takenAt}"),
  },
  "instance.reopen": {
    label: phrase("Reopen instance"),
    done: phrase("{actor} reopened the instance after restoring {target}"),
  },
  "audit.verify": {
    label: phrase("Verify audit log"),
    done: (after) =>
      after.intact
        ? phrase("{actor} verified the audit log and found it intact")
        : phrase("{actor} verified the audit log and found it altered"),
  },
  "audit.export": {
    label: phrase("Export audit log"),
    done: phrase("{actor} exported events from the audit log"),
  },
  "audit.exportRuns": {
    label: phrase("Export evidence of high-risk runs"),
    done: phrase("{actor} exported the evidence of high-risk runs"),
  },
  "audit.exportRoles": {
    label: phrase("Export evidence of roles"),
    done: phrase("{actor} exported the evidence of roles"),
  },
};
