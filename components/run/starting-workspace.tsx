import { getT } from "@/components/language/get-t";
import { Section } from "@/components/ui/layout";
import { getRunWorkspace } from "@/lib/features/runs/workspaces/get-run-workspace";
import { formatBytes } from "@/lib/platform/limits";
import { loadIfVisible } from "@/lib/surfaces/web/load";

import { FileList } from "./file-list";

/** The files of its task's workspace that a run's approval covers. */
export async function StartingWorkspace({ runId }: { runId: string }) {
  const t = await getT();
  const content = await loadIfVisible(getRunWorkspace, { id: runId });
  if (!content) return null;
  const { files, size } = content;
  return (
    <Section
      title={t("Workspace")}
      aside={
        files.length > 0 &&
        t("{count, plural, one {# file} other {# files}}, {size}", {
          count: files.length,
          size: formatBytes(size),
        })
      }
    >
      {files.length === 0 ? (
        <p className="text-muted">{t("The run starts in its task's workspace, which is empty.")}</p>
      ) : (
        <>
          <p className="text-muted">
            {t(
              "The run starts with these files from its task, plus any input files. Later changes to the workspace don't affect this run.",
            )}
          </p>
          <FileList files={files} />
        </>
      )}
    </Section>
  );
}
