import { z } from "zod";

import { requestStandingApproval } from "@/lib/features/approvals/standing/shared/request-standing-approval";
import { endStandingApproval } from "@/lib/features/approvals/standing/shared/standing-approval";
import { databaseNow } from "@/lib/platform/database/database";
import { digestOf } from "@/lib/platform/digest";
import { stringifyJson } from "@/lib/platform/json/json";
import { anyJsonObject, readStored } from "@/lib/platform/json/stored-json";
import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { notifyOwnerOfStop } from "./internal/notify-owner";
import { scheduleFields, stopReason } from "./internal/schedule-fields";
import { checkSchedule } from "./internal/start-scheduled";
import { cancelPendingRuns } from "./shared/pending-runs";
import { scheduleView, viewSchedule } from "./shared/schedule-view";
import {
  editObstacle,
  findSchedule,
  lockSchedule,
  stopObstacle,
  type StoredSchedule,
} from "./shared/stored-schedule";
import { nextTimes } from "./shared/timing";

const termsOf = ({ cron, timeZone, input }: Pick<StoredSchedule, "cron" | "timeZone" | "input">) => ({
  cron,
  timeZone,
  inputDigest: digestOf(readStored(anyJsonObject, input)),
});

export const updateSchedule = defineMutation({
  name: "schedules.update",
  summary: "Pause, resume or change a schedule. Changing its times or input ends its standing approval.",
  route: "PATCH /schedules/{id}",
  permission: "runs.start",
  input: z
    .object({ ...scheduleFields, paused: z.boolean() })
    .partial()
    .extend({ id, reason: stopReason }),
  output: scheduleView,
  async handle({ id, paused, reason, ...changes }, { tx, authorize, person }) {
    const before = await authorize(lockSchedule(tx, id, person));
    const isEdit = paused === false || Object.values(changes).some((value) => value !== undefined);
    const obstacle = (isEdit ? editObstacle : stopObstacle)(person, before);
    if (obstacle) throw obstacle;

    const { name, cron = before.cron, timeZone = before.timeZone } = changes;
    const terms = { cron, timeZone, input: changes.input ? stringifyJson(changes.input) : before.input };
    const hasNewTerms = digestOf(termsOf(terms)) !== digestOf(termsOf(before));
    const isActive = paused === undefined ? before.nextAt !== null : !paused;
    const restarts = hasNewTerms || (isActive && !before.nextAt);
    const isPausing = !isActive && before.nextAt !== null;
    const nextAt = restarts ? nextTimes(terms, await databaseNow(tx), 1)[0] : before.nextAt;
    await tx.schedule.update({
      where: { id },
      data: {
        ...terms,
        name: name || undefined,
        nextAt: isActive ? nextAt : null,
        ...(restarts && { tokenId: person.token?.id ?? null, stopped: null, missed: null }),
        ...(isActive && { pausedBy: null, pauseReason: null }),
        ...(isPausing && { pausedBy: person.name, pauseReason: reason || null }),
      },
    });
    if (isPausing) await notifyOwnerOfStop(tx, before, { by: person, verb: "paused", reason });
    if (isPausing || termsOf(terms).inputDigest !== termsOf(before).inputDigest) {
      const why = isPausing
        ? msg("run_schedule_paused", "The schedule was paused.")
        : msg("run_schedule_input_changed", "The schedule's input was changed.");
      await cancelPendingRuns(tx, id, { by: person.name, reason: why });
    }
    const revoked = hasNewTerms && (await endStandingApproval(tx, id));
    const after = (await findSchedule(tx, id, null))!;
    if (restarts && (await checkSchedule(tx, after)).needsApproval && hasNewTerms)
      await requestStandingApproval(tx, after);
    return {
      result: await viewSchedule(tx, id),
      audit: {
        before: { ...termsOf(before), active: before.nextAt !== null },
        after: {
          ...termsOf(terms),
          active: isActive,
          changed: hasNewTerms,
          ...(revoked && { revoked }),
          ...(reason && { reason }),
        },
      },
    };
  },
});
