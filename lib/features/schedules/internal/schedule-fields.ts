import { issue } from "@/lib/platform/errors/zod-errors";
import { jsonSize } from "@/lib/platform/json/json";
import { jsonObject, text } from "@/lib/platform/kernel/inputs";
import { formatBytes, LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { withoutAttachments } from "../shared/attachments";
import { cron, timeZone } from "../shared/timing";

export const stopReason = text(2000).optional().describe("Shown to the schedule's owner");

export const scheduleFields = {
  name: text(200),
  input: jsonObject.superRefine((given, context) => {
    if (context.issues.length > 0) return;
    const { input, fileBytes } = withoutAttachments(given);
    if (fileBytes > LIMITS.scheduleFileBytes)
      context.addIssue(
        issue(
          msg("schedule_files_too_large", "A schedule's files must total at most {limit}.", {
            limit: formatBytes(LIMITS.scheduleFileBytes),
          }),
        ),
      );
    if (jsonSize(input) > LIMITS.scheduleInputBytes)
      context.addIssue(
        issue(
          msg("schedule_input_too_large", "A schedule's input must be at most {limit}.", {
            limit: formatBytes(LIMITS.scheduleInputBytes),
          }),
        ),
      );
  }),
  cron,
  timeZone,
};
