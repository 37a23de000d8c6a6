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
import { updateTaskAction } from "@/lib/surfaces/web/actions";
import { load } from "@/lib/surfaces/web/load";

export async function TaskPage({ id }: { id: string }) {
  const task = await load(getTask, { id });
  const workspaces = await load(listWorkspaces, { id });
  const markButton = (status: typeof task.status, label: string) => (
    <ActionButton key={status} action={updateTaskAction} input={{ id, status }}>
      {label}
    </ActionButton>
  );
  const aside = (
    <>
      <Section title="State">
        {Object.keys(task.state).length > 0 ? (
          <Payload value={task.state} />
        ) : (
          !task.prunedAt && <p className="text-muted">No run has stored anything.</p>
        )}
        {task.prunedAt && (
          <p className="text-muted">
            What it held, and its runs' artifacts, were pruned <Time at={task.prunedAt} />.
          </p>
        )}
      </Section>
      {task.artifacts.length > 0 && (
        <Section title="Artifacts" aside="The newest of each name">
          <FileList files={task.artifacts} />
        </Section>
      )}
    </>
  );
  return (
    <Page
      title={revealHidden(task.id)}
      lead={task.note && revealHidden(task.note)}
      parent={{ label: "Tasks", href: "/tasks" }}
      status={<TaskBadge {...task} />}
      actions={
        task.status === "open"
          ? [markButton("failed", "Mark failed"), markButton("completed", "Mark completed")]
          : markButton("open", "Reopen")
      }
    >
      <WithAside aside={aside}>
        <Section title="Trace" aside={task.isCut && "Only the newest part"}>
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
