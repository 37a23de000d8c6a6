import { useT } from "#use-t";
import { FileList } from "@/components/run/file-list";
import { buttonClass } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Section } from "@/components/ui/layout";
import { Time } from "@/components/ui/time";
import type { WorkspaceView } from "@/lib/features/runs/workspaces/list-workspaces";
import { formatBytes, LIMITS } from "@/lib/platform/limits";
import { emptyWorkspaceAction } from "@/lib/surfaces/web/actions";

export function TaskWorkspace({ taskId, workspace }: { taskId: string; workspace: WorkspaceView }) {
  const t = useT();
  const { namespace, files, size, prunedAt, archiveUrl } = workspace;
  const title = t("Workspace in {namespace}", { namespace });
  if (files.length === 0)
    return (
      <Section title={title}>
        <p className="text-muted">
          {prunedAt
            ? t.rich("The files were deleted {time}, because no run was using them.", {
                time: <Time at={prunedAt} />,
              })
            : t("No files yet. Files appear here when a run that uses the workspace succeeds.")}
        </p>
      </Section>
    );
  return (
    <Section
      title={title}
      aside={t("{count, plural, one {# file} other {# files}}, {size} of {limit}", {
        count: files.length,
        size: formatBytes(size),
        limit: formatBytes(LIMITS.workspaceBytes),
      })}
    >
      <div className="flex flex-wrap gap-2">
        <a href={archiveUrl} download className={buttonClass({ small: true })}>
          {t("Download all")}
        </a>
        <ConfirmDialog
          trigger={t("Empty workspace")}
          title={t("Empty the workspace in {namespace}?", { namespace })}
          submit={t("Empty workspace")}
          description={t(
            "The next run starts with no files. This can't be undone. Past runs keep their artifacts, and a run that is waiting for approval keeps the files that it was requested with.",
          )}
          action={emptyWorkspaceAction}
          input={{ id: taskId, namespace }}
        />
      </div>
      <FileList files={files} />
    </Section>
  );
}
