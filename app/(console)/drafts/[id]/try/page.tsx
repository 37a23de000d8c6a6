import { TryPanel } from "@/components/tryout/try-panel";
import { readQuery, type SearchParams } from "@/lib/surfaces/web/search-params";

import { draftMetadata, DraftPage, type DraftPageProps, loadDraft } from "../draft-page";

export const generateMetadata = draftMetadata;

export default async function TryDraftPage({
  params,
  searchParams,
}: DraftPageProps & { searchParams: SearchParams }) {
  const draft = await loadDraft((await params).id);
  return (
    <DraftPage draft={draft} tab="/try">
      <TryPanel
        subject={{ draft: draft.id }}
        path={`/drafts/${draft.id}/try`}
        query={await readQuery(searchParams)}
      />
    </DraftPage>
  );
}
