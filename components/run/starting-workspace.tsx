import { Section } from "@/components/ui/layout";
import { getRunWorkspace } from "@/lib/features/runs/workspaces/get-run-workspace";
import { formatBytes } from "@/lib/platform/limits";
import { plural } from "@/lib/platform/text/wording";
import { loadIfVisible } from "@/lib/surfaces/web/load";

import { FileList } from "./file-list";

/** The files of its task's workspace that a run's approval covers. */
export async function StartingWorkspace({ runId }: { runId: string }) {
  const content = await loadIfVisible(getRunWorkspace, { id: runId });
  if (!content) return null;
  const { files, size } = content;
  return (
    <Section
      title="Workspace"
      aside={files.length > 0 && `${plural(files.length, "file")}, ${formatBytes(size)}`}
    >
      {files.length === 0 ? (
        <p className="text-muted">The run starts in its task's workspace, which is empty.</p>
      ) : (
        <>
          <p className="text-muted">
            The run starts with these files from its task, and any input files. Later changes to the workspace
            don't affect it.
          </p>
          <FileList files={files} />
        </>
      )}
    </Section>
  );
}
