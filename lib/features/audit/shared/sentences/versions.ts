// Publishing, reviewing and releasing versions, and the sources that they come from.

import { phrase } from "@/lib/platform/messages/message";

import { type Actions, byScope } from "./action";

export const VERSION_ACTIONS: Actions = {
  "skills.upload": { label: phrase("Upload skills"), done: phrase("{actor} uploaded skills to {target}") },
  "versions.publish": {
    label: phrase("Publish version"),
    done: (after) => {
      if (after.status === "unchanged")
        return phrase("{actor} linked {target} to the source folder {folder}");
      if (after.source && after.status === "in_review")
        return phrase("{actor} published {target} from its source for review");
      if (after.source) return phrase("{actor} published {target} from its source");
      return after.status === "in_review"
        ? phrase("{actor} published {target} for review")
        : phrase("{actor} published {target}");
    },
  },
  "versions.review": {
    label: phrase("Review version"),
    done: (after) => {
      if (after.selfReviewed && after.decision === "approve")
        return phrase("{actor} reviewed and approved their own version {target}");
      if (after.selfReviewed) return phrase("{actor} reviewed and rejected their own version {target}");
      return after.decision === "approve"
        ? phrase("{actor} reviewed and approved {target}")
        : phrase("{actor} reviewed and rejected {target}");
    },
  },
  "findings.accept": {
    label: phrase("Accept finding"),
    done: (after) =>
      after.accepted
        ? phrase("{actor} accepted the finding {rule} in {file} of {target}")
        : phrase("{actor} reopened the finding {rule} in {file} of {target}"),
  },
  "packages.add": {
    label: phrase("Add package"),
    done: phrase("{actor} published {target} to add the package {package}"),
  },
  "packages.remove": {
    label: phrase("Remove package"),
    done: phrase("{actor} published {target} to remove the package {package}"),
  },
  "versions.edit": {
    label: phrase("Edit version"),
    done: phrase("{actor} published {target} by editing an earlier version"),
  },
  "versions.release": {
    label: phrase("Release version"),
    done: (after) => {
      if (after.isRollback && after.canary)
        return phrase("{actor} rolled back to {target}, with {canary} as a canary for {percent}% of runs");
      if (after.isRollback) return phrase("{actor} rolled back to {target}");
      return after.canary
        ? phrase("{actor} released {target}, with {canary} as a canary for {percent}% of runs")
        : phrase("{actor} released {target}");
    },
  },
  "canaries.flag": {
    label: phrase("Flag canary"),
    done: phrase("{actor} flagged the canary {target} as performing worse than the live version"),
  },
  "labels.set": {
    label: phrase("Set label"),
    done: (after) =>
      after.version
        ? phrase("{actor} pointed the label {label} of {target} to {version}")
        : phrase("{actor} removed the label {label} from {target}"),
  },
  "skills.setMinimum": {
    label: phrase("Set minimum version"),
    done: (after) =>
      after.minimumVersion
        ? phrase("{actor} set the minimum version of {target} to {minimumVersion}")
        : phrase("{actor} removed the minimum version of {target}"),
  },
  "versions.yank": { label: phrase("Yank version"), done: phrase("{actor} yanked {target}") },
  "versions.withdraw": {
    label: phrase("Withdraw version from review"),
    done: phrase("{actor} withdrew {target} from review because it is no longer in its source"),
  },
  "skills.import": {
    label: phrase("Import repository"),
    done: phrase("{actor} imported a repository into {target}"),
  },
  "skills.flagGone": {
    label: phrase("Flag skill as missing from source"),
    done: (after) =>
      after.renamedTo
        ? phrase("{actor} found that {target} was renamed to {renamedTo} in its source")
        : phrase("{actor} found that {target} was deleted from its source"),
  },
  "skills.detach": {
    label: phrase("Detach skill from source"),
    done: phrase("{actor} detached {target} from its source"),
  },
  "sources.create": {
    label: phrase("Add source"),
    done: byScope(
      phrase("{actor} added the source {location} to {namespace}"),
      phrase("{actor} added the source {location}"),
    ),
  },
  "sources.update": { label: phrase("Update source"), done: phrase("{actor} changed the source {location}") },
  "sources.remove": { label: phrase("Remove source"), done: phrase("{actor} removed the source {target}") },
  "sources.sync": { label: phrase("Sync source"), done: phrase("{actor} requested a sync of {location}") },
  "sources.fail": { label: phrase("Record sync failure"), done: phrase("{actor} failed to sync {location}") },
};
