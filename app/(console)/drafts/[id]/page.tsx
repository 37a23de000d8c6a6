import { List } from "@/components/ui/layout";

import { draftMetadata, DraftPage, type DraftPageProps, loadDraft } from "./draft-page";

export const generateMetadata = draftMetadata;

export default async function DraftEditorPage({ params }: DraftPageProps) {
  const draft = await loadDraft((await params).id);
  return (
    <DraftPage draft={draft} tab="">
      <List>
        {draft.files.map(({ path }) => (
          <li key={path} className="px-3 py-2 font-mono text-xs">
            {path}
          </li>
        ))}
      </List>
    </DraftPage>
  );
}
