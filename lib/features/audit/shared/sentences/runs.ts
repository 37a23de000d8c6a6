// Runs, and their tasks, workspaces and uploads, and tries.

import { phrase } from "@/lib/platform/messages/message";

import type { Actions } from "./action";

export const RUN_ACTIONS: Actions = {
  "runs.start": {
    label: phrase("Start run"),
    done: (after) => {
      if (after.dryRun) return phrase("{actor} started a dry run of {skill}");
      return after.needsApproval
        ? phrase("{actor} requested approval to run {skill}")
        : phrase("{actor} started a run of {skill}");
    },
  },
  "runs.startSnippet": {
    label: phrase("Run snippet"),
    done: (after) =>
      after.needsApproval
        ? phrase("{actor} requested approval to run a snippet with {skill}")
        : phrase("{actor} ran a snippet with {skill}"),
  },
  "tryouts.start": {
    label: phrase("Start try"),
    done: (after) =>
      after.isDraft
        ? phrase("{actor} tried the draft {target}")
        : phrase("{actor} tried {target} with the chat model"),
  },
  "tryouts.continue": {
    label: phrase("Continue try"),
    done: phrase("{actor} sent a message in the try {target}"),
  },
  "tryouts.cancel": { label: phrase("Stop try"), done: phrase("{actor} stopped the try {target}") },
  "tryouts.delete": { label: phrase("Delete try"), done: phrase("{actor} deleted the try {target}") },
  "tryouts.runScript": {
    label: phrase("Run script for the model"),
    done: phrase("{actor} had the chat model run the script {script} of {target}"),
  },
  "runs.repeat": {
    label: phrase("Repeat run"),
    done: (after) => {
      if (after.snippet && after.needsApproval)
        return phrase("{actor} requested approval to run a snippet with {skill} again");
      if (after.snippet) return phrase("{actor} ran a snippet with {skill} again");
      if (after.dryRun) return phrase("{actor} repeated a dry run of {skill}");
      return after.needsApproval
        ? phrase("{actor} requested approval to run {skill} again")
        : phrase("{actor} ran {skill} again");
    },
  },
  "runs.startFallback": {
    label: phrase("Start fallback"),
    done: (after) => {
      if (after.dryRun) return phrase("{actor} started a dry run of {skill} as a fallback");
      return after.needsApproval
        ? phrase("{actor} requested approval to run {skill} as a fallback")
        : phrase("{actor} started a run of {skill} as a fallback");
    },
  },
  "runs.startStep": {
    label: phrase("Start chain step"),
    done: (after) => {
      if (after.dryRun) return phrase("{actor} started a dry run of {skill} as step {step} of a chain");
      return after.needsApproval
        ? phrase("{actor} requested approval to run {skill} as step {step} of a chain")
        : phrase("{actor} started a run of {skill} as step {step} of a chain");
    },
  },
  "runs.resume": { label: phrase("Resume chain"), done: phrase("{actor} resumed a run of {skill}") },
  "runs.read": {
    label: phrase("View another user's run"),
    done: phrase("{actor} viewed a run of {skill} requested by {requester}"),
  },
  "runs.cancel": { label: phrase("Cancel run"), done: phrase("{actor} cancelled a run of {skill}") },
  "runs.effect": {
    label: phrase("Perform effect"),
    done: phrase("{actor} attempted {capability} for a run of {skill}"),
    refused: phrase("{actor} blocked {capability} in a run of {skill}"),
  },
  "runs.effectOutcome": {
    label: phrase("Record effect outcome"),
    done: phrase("{actor} recorded the outcome of {capability} for a run of {skill}: {effectOutcome}"),
  },
  "runs.finish": {
    label: phrase("Finish run"),
    done: phrase("{actor} finished a run of {skill}: {runStatus}"),
  },
  "runs.preview": {
    label: phrase("Preview run"),
    done: (after) =>
      after.complete
        ? phrase("{actor} generated a preview for a run of {skill}")
        : phrase("{actor} generated an incomplete preview for a run of {skill}"),
  },
  "runs.requeue": {
    label: phrase("Requeue run"),
    done: phrase("{actor} requeued a run of {skill} because its worker stopped"),
  },
  "tests.request": { label: phrase("Run tests"), done: phrase("{actor} requested a test run of {target}") },
  "uploads.createLinks": {
    label: phrase("Create upload link"),
    done: phrase("{actor} created the upload link {target}"),
  },
  "uploads.receive": {
    label: phrase("Upload file"),
    done: phrase("{actor} uploaded a file through the link {target}"),
  },
  "workspaces.empty": {
    label: phrase("Empty workspace"),
    done: phrase(
      "{actor} deleted {deleted, plural, one {# file} other {# files}} from the workspace of task {target}",
    ),
  },
  "workspaces.prune": {
    label: phrase("Clean up unused workspace"),
    done: phrase(
      "{actor} deleted {deleted, plural, one {# file} other {# files}} from the unused workspace of task {target}",
    ),
  },
  "tasks.update": {
    label: phrase("Update task"),
    done: (after) => {
      if (after.changesDigest) return phrase("{actor} changed the state of task {target}");
      if (after.status === "completed") return phrase("{actor} marked task {target} as completed");
      return after.status === "failed"
        ? phrase("{actor} marked task {target} as failed")
        : phrase("{actor} marked task {target} as open");
    },
  },
};
