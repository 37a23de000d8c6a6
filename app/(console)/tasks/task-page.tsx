import { getT } from "@/components/language/get-t";
import { FileList } from "@/components/run/file-list";
import { Payload } from "@/components/run/payload";
import { TaskBadge } from "@/components/task/task-badge";
import { TaskWorkspace } from "@/components/task/task-workspace";
import { Trace } from "@/components/task/trace";
import { ActionButton } from "@/components/ui/action-button";
import { revealHidden } from "@/components/ui/format";
import { Page, Section, WithAside } from "@/components/ui/layout";
import { LiveRefresh } from "@/components/ui/live-refresh";
import { Time } from "@/components/ui/time";
import { isFinal } from "@/lib/features/runs/lifecycle/status";
import { getTask } from "@/lib/features/runs/tasks/get-task";
import { listWorkspaces } from "@/lib/features/runs/workspaces/list-workspaces";
import { msg } from "@/lib/platform/messages/message";
import { updateTaskAction } from "@/lib/surfaces/web/actions";
import { load } from "@/lib/surfaces/web/load";

export async function TaskPage({ id }: { id: string }) {
  const t = await getT();
  const task = await load(getTask, { id });
  const workspaces = await load(listWorkspaces, { id });
  const markButton = (status: typeof task.status, label: string) => (
    <ActionButton key={status} action={updateTaskAction} input={{ id, status }}>
      {label}
    </ActionButton>
  );
  const aside = (
    <>
      <Section title={t(msg("task_state_heading", "State"))}>
        {Object.keys(task.state).length > 0 ? (
          <Payload value={task.state} />
        ) : (
          !task.prunedAt && <p className="text-muted">{t("No run has saved any state yet.")}</p>
        )}
        {task.prunedAt && (
          <p className="text-muted">
            {t.rich("The state and artifacts of this task were deleted {time}, after the retention period.", {
              time: <Time at={task.prunedAt} />,
            })}
          </p>
        )}
      </Section>
      {task.artifacts.length > 0 && (
        <Section title={t("Artifacts")} aside={t("Latest version of each file")}>
          <FileList files={task.artifacts} />
        </Section>
      )}
    </>
  );
  return (
    <Page
      title={revealHidden(task.id)}
      lead={task.note && revealHidden(task.note)}
      parent={{ label: t("Tasks"), href: "/tasks" }}
      status={<TaskBadge {...task} />}
      actions={
        task.status === "open"
          ? [markButton("failed", t("Mark as failed")), markButton("completed", t("Mark as completed"))]
          : markButton("open", t("Reopen task"))
      }
    >
      <WithAside aside={aside}>
        <Section title={t("Trace")} aside={task.isCut && t("Most recent entries only")}>
          <Trace task={task} />
        </Section>
        {workspaces.items.map((workspace) => (
          <TaskWorkspace key={workspace.namespace} taskId={id} workspace={workspace} />
        ))}
      </WithAside>
      {task.runs.some(({ status }) => !isFinal(status)) && <LiveRefresh seconds={2} />}
    </Page>
  );
}
