import { useT } from "#use-t";
import { CopyId } from "@/components/ui/copy";

interface Props {
  publisher: string | null;
  proposer: string | null;
  commit: string | null;
}

/** Who published a version, and from which proposal or commit. A built-in example has no publisher. */
export function Publication({ publisher, proposer, commit }: Props) {
  const t = useT();
  if (!publisher) return t("Included with Skillyard");
  if (proposer) return t("Proposed by {proposer} and published by {publisher}", { proposer, publisher });
  return commit
    ? t.rich("Published by {publisher} from commit {commit}", {
        publisher,
        commit: <CopyId id={commit}>{commit.slice(0, 7)}</CopyId>,
      })
    : t("Published by {publisher}", { publisher });
}
