import { LazyEditor } from "@/components/draft/lazy-editor";

import { draftMetadata, DraftPage, type DraftPageProps, loadDraft } from "./draft-page";

export const generateMetadata = draftMetadata;

export default async function DraftEditorPage({ params }: DraftPageProps) {
  return (
    <DraftPage draft={await loadDraft((await params).id)} tab="">
      <LazyEditor />
    </DraftPage>
  );
}
