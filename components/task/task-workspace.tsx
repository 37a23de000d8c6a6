import { FileList } from "@/components/run/file-list";
import { buttonClass } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Section } from "@/components/ui/layout";
import { Time } from "@/components/ui/time";
import type { WorkspaceView } from "@/lib/features/runs/workspaces/list-workspaces";
import { formatBytes, LIMITS } from "@/lib/platform/limits";
import { plural } from "@/lib/platform/text/wording";
import { emptyWorkspaceAction } from "@/lib/surfaces/web/actions";

export function TaskWorkspace({ taskId, workspace }: { taskId: string; workspace: WorkspaceView }) {
  const { namespace, files, size, prunedAt, archiveUrl } = workspace;
  const title = `Workspace in ${namespace}`;
  if (files.length === 0)
    return (
      <Section title={title}>
        <p className="text-muted">
          {prunedAt ? (
            <>
              Its files were pruned <Time at={prunedAt} />, because no run was using them.
            </>
          ) : (
            "Empty. Files appear here when a run that uses the workspace succeeds."
          )}
        </p>
      </Section>
    );
  return (
    <Section
      title={title}
      aside={`${plural(files.length, "file")}, ${formatBytes(size)} of ${formatBytes(LIMITS.workspaceBytes)}`}
    >
      <div className="flex flex-wrap gap-2">
        <a href={archiveUrl} download className={buttonClass({ small: true })}>
          Download all
        </a>
        <ConfirmDialog
          verb="Empty"
          subject={`the workspace in ${namespace}`}
          description="The next run starts with no files. This can't be undone. Past runs keep their artifacts, and a run that is waiting for approval keeps the files that it was requested with."
          action={emptyWorkspaceAction}
          input={{ id: taskId, namespace }}
        />
      </div>
      <FileList files={files} />
    </Section>
  );
}
