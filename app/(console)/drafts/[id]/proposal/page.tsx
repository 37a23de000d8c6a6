import { ProposalPanel } from "@/components/proposal/proposal-panel";

import { draftMetadata, DraftPage, type DraftPageProps, loadDraft } from "../draft-page";

export const generateMetadata = draftMetadata;

export default async function ProposalPage({ params }: DraftPageProps) {
  const draft = await loadDraft((await params).id);
  return (
    <DraftPage draft={draft} tab="/proposal">
      <ProposalPanel draft={draft} />
    </DraftPage>
  );
}
