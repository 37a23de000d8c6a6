import { z } from "zod";

import { SNIPPET_LANGUAGES } from "@/lib/engine/bundle/manifest/snippet";
import { skillReference } from "@/lib/features/registry/shared/skill-id";
import { issue } from "@/lib/platform/errors/zod-errors";
import { jsonObject, text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { findReplay, idempotencyOf } from "../internal/idempotency";
import { requestReason } from "../internal/request-reason";
import { waitAsRequested, waitSeconds } from "../internal/wait-for-run";
import { requestRun } from "../lifecycle/create-run";
import { resolveRunRequest } from "../shared/resolve-run";
import { runView } from "../shared/run-view";
import { taskId } from "../tasks/shared/task-id";
import { needsTask, workspaceFlag } from "../workspaces/shared/workspace-flag";

// Not `text`, which would trim the code and so change its line numbers.
const code = z
  .string()
  .max(LIMITS.snippetLength)
  .regex(/\S/, issue(msg("snippet_empty", "The code can't be empty.")))
  .refine(
    (value) => !/[\0\p{Cs}]/u.test(value),
    issue(msg("call_text_invalid", "Contains a character that is not valid text.")),
  );

// There is no dry run: it would do all that the real run does, and skip its approval.
export const startSnippet = defineMutation({
  name: "runs.startSnippet",
  summary: "Run your own code with a skill's files and packages, where its namespace allows that.",
  route: "POST /skills/{skill}/snippets",
  permission: "runs.start",
  input: z.object({
    skill: skillReference,
    language: z.enum(SNIPPET_LANGUAGES).default("python"),
    code: code.describe(
      "A script. What it prints is the result, and the files that it writes are artifacts.",
    ),
    files: z
      .array(z.union([z.string(), jsonObject]))
      .max(LIMITS.runFiles)
      .default([])
      .describe("Put in its working folder. Each is given as for a skill's file parameter."),
    taskId: taskId.optional().describe("The task to run in, as for a run"),
    workspace: workspaceFlag,
    reason: requestReason,
    idempotencyKey: text(255).min(1).optional(),
    waitSeconds,
  }),
  output: runView,
  async handle({ skill, language, code, files, taskId, workspace, reason, idempotencyKey }, context) {
    const input = { language, code, ...(files.length > 0 && { files }) };
    const request = { skill, input, dryRun: false, taskId, isSnippet: true, ...(workspace && { workspace }) };
    const idempotency = await idempotencyOf(idempotencyKey, { ...request, reason });
    const replay = await findReplay(idempotency, context);
    if (replay) return replay;
    if (workspace && !taskId) throw needsTask();
    const resolved = await resolveRunRequest(request, context);
    return requestRun(context.tx, context.person, { ...resolved, ...idempotency, reason });
  },
  settle: waitAsRequested,
});
