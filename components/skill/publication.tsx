import { useT } from "#use-t";
import { CopyId } from "@/components/ui/copy";

/** Who published a version, and from which commit. A built-in example has no publisher. */
export function Publication({ publisher, commit }: { publisher: string | null; commit: string | null }) {
  const t = useT();
  if (!publisher) return t("Included with Skillyard");
  return commit
    ? t.rich("Published by {publisher} from commit {commit}", {
        publisher,
        commit: <CopyId id={commit}>{commit.slice(0, 7)}</CopyId>,
      })
    : t("Published by {publisher}", { publisher });
}
