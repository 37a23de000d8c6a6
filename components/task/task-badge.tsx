import { useT } from "#use-t";
import { Badge, type Tone } from "@/components/ui/badge";
import type { TaskView } from "@/lib/features/runs/tasks/shared/task-view";
import { type Message, msg, phrase } from "@/lib/platform/messages/message";

const TONES: Record<TaskView["status"], Tone> = { open: "accent", completed: "good", failed: "bad" };

export const TASK_STATUS_LABELS: Record<TaskView["status"], Message> = {
  open: msg("task_status_open", "Open"),
  completed: phrase("Completed"),
  failed: phrase("Failed"),
};

export function TaskBadge({ status }: Pick<TaskView, "status">) {
  const t = useT();
  return <Badge tone={TONES[status]}>{t(TASK_STATUS_LABELS[status])}</Badge>;
}
