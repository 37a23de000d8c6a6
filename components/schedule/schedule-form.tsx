"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";

import { useT } from "#use-t";
import { useInputEditor } from "@/components/run/use-input-editor";
import { Button } from "@/components/ui/button";
import { useTimeZone } from "@/components/ui/clock";
import { FormProblem, TextField } from "@/components/ui/field";
import { submitWith, useAction } from "@/components/ui/use-action";
import { useIdempotent } from "@/components/ui/use-idempotent";
import type { Timing } from "@/lib/features/schedules/shared/timing";
import type { ActionResult } from "@/lib/platform/errors/problem";
import type { JsonObject } from "@/lib/platform/json/json";
import { LIMITS } from "@/lib/platform/limits";

import type { TimingPreview } from "./initial-timing";
import { TimingFields } from "./timing-fields";

type Fields = Timing & { name: string; input: JsonObject };

interface Props<Subject> {
  /** The skill for a new schedule, or the id of one that is being changed. */
  subject: Subject;
  save: (input: NoInfer<Subject> & Fields) => Promise<ActionResult<{ id: string }>>;
  initial: Pick<Fields, "name" | "input" | "cron"> & { timeZone?: string; preview: TimingPreview };
  inputSchema: JsonObject;
  submit: string;
  notice?: ReactNode;
}

export function ScheduleForm<Subject extends object>({
  subject,
  save,
  initial,
  inputSchema,
  submit,
  notice,
}: Props<Subject>) {
  const t = useT();
  const router = useRouter();
  const ownZone = useTimeZone();
  const [typed, setTiming] = useState<Timing | null>(null);
  const timing = typed ?? { cron: initial.cron, timeZone: initial.timeZone ?? ownZone };
  const saveOnce = useIdempotent<Subject & Fields, { id: string }>(save);
  const saving = useAction("id" in subject ? save : saveOnce, ({ id }) => router.push(`/schedules/${id}`));
  const { editor, withInput, problem, shownFields } = useInputEditor(
    inputSchema,
    initial.input,
    saving.problem,
    LIMITS.scheduleFileBytes,
  );
  return (
    <form
      noValidate
      className="space-y-5"
      onSubmit={submitWith(({ text }) =>
        withInput((input) => saving.call({ ...subject, ...timing, name: text("name"), input })),
      )}
    >
      <TextField label={t("Schedule name")} name="name" maxLength={200} defaultValue={initial.name} />
      <TimingFields timing={timing} firstPreview={initial.preview} onChange={setTiming} />
      {editor}
      <FormProblem problem={problem} fields={[...shownFields, "cron", "timeZone"]} />
      {notice}
      <Button type="submit" variant="primary" pending={saving.pending}>
        {submit}
      </Button>
    </form>
  );
}
