import { EvaluatePanel } from "@/components/evaluation/evaluate-panel";
import { readQuery, type SearchParams } from "@/lib/surfaces/web/search-params";

import { draftMetadata, DraftPage, type DraftPageProps, loadDraft } from "../draft-page";

export const generateMetadata = draftMetadata;

export default async function EvaluateDraftPage({
  params,
  searchParams,
}: DraftPageProps & { searchParams: SearchParams }) {
  const draft = await loadDraft((await params).id);
  return (
    <DraftPage draft={draft} tab="/evaluate">
      <EvaluatePanel
        subject={{ draft: draft.id }}
        path={`/drafts/${draft.id}/evaluate`}
        query={await readQuery(searchParams)}
      />
    </DraftPage>
  );
}
