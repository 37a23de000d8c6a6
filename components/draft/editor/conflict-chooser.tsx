import { useT } from "#use-t";
import { Button } from "@/components/ui/button";
import { revealHidden } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { ScrollBox } from "@/components/ui/scroll-box";
import { findConflict } from "@/lib/engine/bundle/editing/merge-text";

import { useDraft } from "../draft-context";

/** Shows a file's first conflict, and resolves it as the user chooses. */
export function ConflictChooser({ path, text }: { path: string; text: string }) {
  const t = useT();
  const { draft, session } = useDraft();
  const conflict = findConflict(text);
  if (!conflict) return null;
  const { before, first, second, after } = conflict;
  const keep = (kept: string, label: string) =>
    draft.canEdit && (
      <Button small onClick={() => session.edit(path, before + kept + after)}>
        {label}
      </Button>
    );
  const side = (lines: string, label: string) => (
    <div className="min-w-0 space-y-2">
      <ScrollBox className="max-h-60 overflow-y-auto rounded-md border bg-page p-2.5 text-xs whitespace-pre-wrap">
        {revealHidden(lines) || t("These lines were removed.")}
      </ScrollBox>
      {keep(lines, label)}
    </div>
  );
  return (
    <Notice
      tone="warn"
      title={t("Two edits changed the same lines of {path}. Choose what to keep.", { path })}
    >
      <div className="grid grid-cols-1 gap-3 sm:grid-cols-2">
        {side(first, t("Keep first edit"))}
        {side(second, t("Keep second edit"))}
      </div>
      {keep(first + second, t("Keep both"))}
    </Notice>
  );
}
