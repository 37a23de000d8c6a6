import { useT } from "#use-t";
import { Button } from "@/components/ui/button";
import { revealHidden } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { ScrollBox } from "@/components/ui/scroll-box";
import type { ConflictChoice } from "@/lib/engine/bundle/editing/merge-text";
import { canKeepBoth } from "@/lib/engine/bundle/editing/skill-form";

import { useDraft } from "../draft-context";
import { conflictOf } from "../draft-session";

/** Shows a file's first conflict, and resolves it as the user chooses. */
export function ConflictChooser({ path }: { path: string }) {
  const t = useT();
  const { draft, files, session } = useDraft();
  const file = files.get(path);
  const conflict = file && conflictOf(file);
  if (!conflict) return null;
  const keep = (choice: ConflictChoice, label: string) =>
    draft.canEdit && (
      <Button small onClick={() => void session.resolve(path, choice)}>
        {label}
      </Button>
    );
  const side = (choice: "first" | "second", label: string) => (
    <div className="min-w-0 space-y-2">
      <ScrollBox className="max-h-60 overflow-y-auto rounded-md border bg-page p-2.5 text-xs whitespace-pre-wrap">
        {revealHidden(conflict[choice]) || t("These lines were removed.")}
      </ScrollBox>
      {keep(choice, label)}
    </div>
  );
  return (
    <Notice
      tone="warn"
      title={t("Two edits changed the same lines of {path}. Choose what to keep.", { path })}
    >
      <div className="grid grid-cols-1 gap-3 sm:grid-cols-2">
        {side("first", t("Keep first edit"))}
        {side("second", t("Keep second edit"))}
      </div>
      {canKeepBoth(path, conflict) && keep("both", t("Keep both"))}
    </Notice>
  );
}
