import { ReviewEvaluation } from "@/components/evaluation/review-evaluation";
import { getT } from "@/components/language/get-t";
import { FileChanges, PermissionChanges } from "@/components/release/diff";
import { Section } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import type { DraftView } from "@/lib/features/authoring/drafts/get-draft";
import { diffDraft } from "@/lib/features/authoring/proposals/diff-draft";
import { getProposal } from "@/lib/features/authoring/proposals/get-proposal";
import { load } from "@/lib/surfaces/web/load";

import { Discussion } from "./discussion";
import { ProposalHeader } from "./proposal-header";

/** A draft's changes and, once it is proposed, the proposal and its discussion. */
export async function ProposalPanel({ draft }: { draft: DraftView }) {
  const t = await getT();
  const { id } = draft;
  const [proposal, diff] = await Promise.all([load(getProposal, { id }), load(diffDraft, { id })]);
  const changes = (
    <Section title={diff.from ? t("Changes from version {version}", { version: diff.from }) : t("Files")}>
      {diff.problem ? (
        <Notice tone="bad" title={t("This draft can't be published yet.")}>
          {diff.problem}
        </Notice>
      ) : (
        <PermissionChanges diff={{ ...diff, to: t("this draft"), packages: { gained: [], lost: [] } }} />
      )}
      <FileChanges files={diff.files} />
    </Section>
  );
  if (!proposal) return changes;
  return (
    <>
      <ProposalHeader draft={draft} proposal={proposal} diff={diff} />
      <ReviewEvaluation subject={{ draft: id }} href={`/drafts/${id}/evaluate`} />
      <div className="grid grid-cols-1 items-start gap-8 lg:grid-cols-[minmax(0,1fr)_22rem]">
        {changes}
        <Discussion proposal={proposal} />
      </div>
    </>
  );
}
