// Managing skills, routing to them, using them in agents and auditing them.

import { msg, phrase } from "@/lib/platform/messages/message";

import { type Actions, byScope } from "./action";

export const SKILL_ACTIONS: Actions = {
  "skills.deprecate": {
    label: phrase("Deprecate skill"),
    done: phrase("{actor} deprecated {target} and redirected it to {replacement}"),
  },
  "skills.reinstate": {
    label: phrase("Undo deprecation"),
    done: phrase("{actor} undid the deprecation of {target}"),
  },
  "skills.archive": {
    label: phrase("Archive or restore skill"),
    done: (after) =>
      after.archived ? phrase("{actor} archived {target}") : phrase("{actor} restored {target}"),
  },
  "skills.organize": {
    label: phrase("Change skill tags or owner"),
    done: (after) => {
      if (after.ownerGroup) return phrase("{actor} transferred {target} to the group {ownerGroup}");
      return after.owner
        ? phrase("{actor} transferred {target} to {owner}")
        : phrase("{actor} changed the tags of {target}");
    },
  },
  "skills.organizeMany": {
    label: phrase("Change tags or owner in bulk"),
    done: phrase("{actor} changed several skills at once"),
  },
  "skills.restrict": {
    label: phrase("Restrict skill"),
    done: phrase("{actor} changed who can run {target}"),
  },
  "skills.configure": {
    label: phrase("Change skill settings"),
    done: phrase("{actor} changed the settings of {target}"),
  },
  "routes.create": {
    label: msg("audit_route_request", "Route request"),
    done: phrase("{actor} routed a request"),
  },
  "routes.read": {
    label: phrase("View another user's routed requests"),
    done: byScope(
      phrase("{actor} viewed the routed requests of {target} in {namespace}"),
      phrase("{actor} viewed the routed requests of {target}"),
    ),
  },
  "requests.keep": {
    label: phrase("Add example or golden case"),
    done: (after) => {
      if (after.kind === "example" && after.modelWritten)
        return phrase("{actor} added a model-written example to {target}");
      if (after.kind === "example") return phrase("{actor} added an example to {target}");
      return after.modelWritten
        ? phrase("{actor} added a model-written golden case to {target}")
        : phrase("{actor} added a golden case to {target}");
    },
  },
  "requests.drop": {
    label: phrase("Remove example or golden case"),
    done: phrase("{actor} removed an example or a golden case from {target}"),
  },
  "wording.set": {
    label: phrase("Change description"),
    done: phrase("{actor} published {target} with a new description"),
  },
  "conflicts.dismiss": {
    label: phrase("Dismiss conflict"),
    done: (after) => {
      // A private skill's id is left out. Older events hold English in its place.
      if (!after.other?.includes("/"))
        return after.dismissed
          ? phrase("{actor} dismissed the conflict between {target} and a private skill")
          : phrase("{actor} reopened the conflict between {target} and a private skill");
      return after.dismissed
        ? phrase("{actor} dismissed the conflict between {target} and {other}")
        : phrase("{actor} reopened the conflict between {target} and {other}");
    },
  },
  "skills.load": { label: phrase("Load skill"), done: phrase("{actor} loaded {target}") },
  "installs.record": { label: phrase("Record installation"), done: phrase("{actor} installed {target}") },
  "installs.report": {
    label: phrase("Report installed skills"),
    done: phrase("{actor} reported installed skills"),
  },
  "installs.plan": { label: phrase("Check for updates"), done: phrase("{actor} checked for updates") },
  "usage.check": { label: phrase("Check skill before loading"), done: phrase("{actor} reported usage") },
  "usage.report": { label: phrase("Report usage"), done: phrase("{actor} reported usage") },
  "usage.reportHook": { label: phrase("Report usage from hook"), done: phrase("{actor} reported usage") },
  "usage.reportTelemetry": {
    label: phrase("Report usage from telemetry"),
    done: phrase("{actor} reported usage"),
  },
  "tools.list": { label: phrase("List functions"), done: phrase("{actor} listed functions") },
  "tools.call": { label: phrase("Call function"), done: phrase("{actor} called a function") },
  "shareLinks.create": {
    label: phrase("Create share link"),
    done: (after, { namespace }) => {
      if (after.skills && namespace)
        return phrase("{actor} created a share link for {skills} in {namespace}");
      if (after.skills) return phrase("{actor} created a share link for {skills}");
      return namespace
        ? phrase("{actor} created a share link for all skills in {namespace}")
        : phrase("{actor} created a share link for all skills");
    },
  },
  "shareLinks.revoke": {
    label: phrase("Revoke share link"),
    done: byScope(
      phrase("{actor} revoked a share link in {namespace}"),
      phrase("{actor} revoked a share link"),
    ),
  },
  "skills.flagFall": {
    label: phrase("Flag drop in success rate"),
    done: phrase("{actor} detected a drop in the success rate of {skill}"),
  },
  "reports.request": {
    label: phrase("Request skill audit"),
    done: phrase("{actor} requested a skill audit"),
  },
  "reports.make": {
    label: phrase("Generate skill audit"),
    done: phrase("{actor} audited {skills, plural, one {# skill} other {# skills}}"),
  },
  "reports.setSchedule": {
    label: phrase("Schedule skill audit"),
    done: (after) => {
      if (after.every === "never") return phrase("{actor} turned off scheduled skill audits");
      if (after.every === "week") return phrase("{actor} scheduled a weekly skill audit");
      return after.every === "month"
        ? phrase("{actor} scheduled a monthly skill audit")
        : phrase("{actor} scheduled a quarterly skill audit");
    },
  },
  "findings.followUp": {
    label: phrase("Assign or snooze finding"),
    done: phrase("{actor} assigned or snoozed the finding “{auditFinding}” on {skill}"),
  },
};
