import { pageTitle } from "@/components/language/get-t";
import { ProposalPanel } from "@/components/proposal/proposal-panel";
import { Page } from "@/components/ui/layout";
import { getDraft } from "@/lib/features/authoring/drafts/get-draft";
import { phrase } from "@/lib/platform/messages/message";
import { load } from "@/lib/surfaces/web/load";

export const generateMetadata = pageTitle(phrase("Proposals"));

export default async function ProposalPage({ params }: { params: Promise<{ id: string }> }) {
  const draft = await load(getDraft, await params);
  return (
    <Page title={draft.name}>
      <ProposalPanel draft={draft} />
    </Page>
  );
}
