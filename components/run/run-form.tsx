"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";

import { useT } from "#use-t";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Checkbox, errorAt, FormProblem, TextAreaField, TextField } from "@/components/ui/field";
import { submitOnCtrlEnter, submitWith, useAction } from "@/components/ui/use-action";
import { useIdempotent } from "@/components/ui/use-idempotent";
import { type JsonObject, jsonSize, stringifyJson } from "@/lib/platform/json/json";
import { LARGE_JSON_LENGTH } from "@/lib/platform/json/lazy-json";
import { unpackJson } from "@/lib/platform/json/packed-json";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";
import { startRunAction } from "@/lib/surfaces/web/actions";

import { ApprovalForecast, type StartOptions, useForecast } from "./approval-forecast";
import { useInputEditor } from "./use-input-editor";

interface Props {
  skill: string;
  /** The routing result that the user came from. */
  routeId?: string;
  /** The run whose input is being edited. */
  repeatOf?: string;
  initialTask?: string;
  initialWorkspace?: boolean;
  initialReason?: string;
  inputSchema: JsonObject;
  initialInput: JsonObject;
  /** The options before any input is known. */
  startOptions: StartOptions;
}

/** For large inputs. Next.js parses a server action's body before authorizing, and holds up other requests meanwhile. */
const startOverRest: typeof startRunAction = (request) =>
  callApi("/runs", { method: "POST", body: stringifyJson(unpackJson(request)) });

export function RunForm({
  skill,
  routeId,
  repeatOf,
  initialTask = "",
  initialWorkspace = false,
  initialReason = "",
  inputSchema,
  initialInput,
  startOptions,
}: Props) {
  const t = useT();
  const router = useRouter();
  const [task, setTask] = useState(initialTask);
  const [workspace, setWorkspace] = useState(initialWorkspace);
  const [reason, setReason] = useState(initialReason);
  const send: typeof startRunAction = (request) =>
    (jsonSize(request.input ?? {}) > LARGE_JSON_LENGTH ? startOverRest : startRunAction)(request);
  const starting = useAction(useIdempotent(send), (run) => router.push(`/runs/${run.id}`));
  const { editor, withInput, problem, shownFields, typedInput } = useInputEditor(
    inputSchema,
    initialInput,
    starting.problem,
    LIMITS.runInputFileBytes,
  );
  const forecast = useForecast(skill, startOptions, typedInput);
  // From the first options, so that the reason's field doesn't come and go while the user types.
  const mayNeedApproval =
    startOptions.hasGatedSteps || ["ask", "depends"].includes(startOptions.verdict?.outcome ?? "");

  const run = (dryRun: boolean) =>
    withInput((input) =>
      starting.call({
        skill,
        input,
        dryRun,
        routeId,
        repeatOf,
        taskId: task.trim() || undefined,
        workspace: workspace || undefined,
        reason: mayNeedApproval && reason.trim() ? reason : undefined,
      }),
    );
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- The keys come from its fields.
    <form
      noValidate
      className="space-y-5"
      onKeyDown={submitOnCtrlEnter}
      onSubmit={submitWith(() => run(false))}
    >
      {editor}
      <details open={initialTask !== ""} className="space-y-2">
        <summary className="w-fit text-xs text-muted">{t("Add to a task")}</summary>
        <TextField
          label={t("Task")}
          autoComplete="on"
          hint={t("Enter any name. Your runs in the same task share state and artifacts.")}
          maxLength={255}
          value={task}
          error={errorAt(problem, "taskId")}
          onChange={(event) => setTask(event.target.value)}
        />
        <Checkbox
          label={t("Use the workspace")}
          hint={t(
            "Start with the files in this task's workspace, and save this run's files there for the next run.",
          )}
          checked={workspace}
          onChange={(event) => setWorkspace(event.target.checked)}
        />
      </details>
      {mayNeedApproval && (
        <TextAreaField
          label={t("Reason for the approver")}
          hint={t("Optional. Say why this run is needed. Anyone who can see the run can read this.")}
          rows={2}
          maxLength={LIMITS.runReasonLength}
          value={reason}
          onChange={(event) => setReason(event.target.value)}
        />
      )}
      <FormProblem problem={problem} fields={[...shownFields, "taskId"]} />
      <ApprovalForecast skill={skill.split("@")[0]!} {...forecast} />
      <div className="flex flex-wrap items-center gap-2">
        <Button type="submit" variant="primary" title={t("Ctrl-Enter")} pending={starting.pending}>
          {forecast.options.gate ? t("Request approval") : t(msg("run_verb", "Run"))}
        </Button>
        {(mayNeedApproval || startOptions.verdict?.rule || routeId) && (
          <>
            <Button disabled={starting.pending} onClick={() => run(true)}>
              {t("Dry run")}
            </Button>
            <span className="text-xs text-muted">
              {t("A dry run needs no approval, and only records what would be sent.")}
            </span>
          </>
        )}
      </div>
    </form>
  );
}
