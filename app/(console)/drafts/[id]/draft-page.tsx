import { cache, type ReactNode } from "react";

import { useT } from "#use-t";
import { DraftBadge } from "@/components/draft/draft-badge";
import { DraftProvider } from "@/components/draft/draft-context";
import { DraftActions, DraftNotices, DraftTitle } from "@/components/draft/draft-header";
import { ProposeDialog } from "@/components/proposal/proposal-dialogs";
import { SkillLink } from "@/components/skill/skill-link";
import { Page } from "@/components/ui/layout";
import { Tabs } from "@/components/ui/tabs";
import { type DraftView, getDraft } from "@/lib/features/authoring/drafts/get-draft";
import { msg, phrase } from "@/lib/platform/messages/message";
import { load } from "@/lib/surfaces/web/load";

export interface DraftPageProps {
  params: Promise<{ id: string }>;
}

export const loadDraft = cache((id: string) => load(getDraft, { id }));

export async function draftMetadata({ params }: DraftPageProps) {
  return { title: (await loadDraft((await params).id)).name };
}

/** Each is a page under /drafts/[id]. */
const TABS = [
  { path: "", label: phrase("Editor") },
  { path: "/try", label: msg("try_verb", "Try") },
  { path: "/evaluate", label: phrase("Evaluate") },
  { path: "/proposal", label: phrase("Changes") },
];

interface Props {
  draft: DraftView;
  /** The path of the current tab. */
  tab: string;
  children: ReactNode;
}

/** The header and tabs that a draft's pages share. */
export function DraftPage({ draft, tab, children }: Props) {
  const t = useT();
  return (
    <DraftProvider key={draft.id} draft={draft}>
      <Page
        title={<DraftTitle />}
        parent={{ label: t("Drafts"), href: "/drafts" }}
        status={<DraftBadge status={draft.status} />}
        lead={
          draft.skill
            ? t.rich("A change to {skill}, based on version {version}", {
                skill: <SkillLink id={draft.skill} />,
                version: draft.baseVersion,
              })
            : t("New skill in {namespace}", { namespace: draft.namespace })
        }
        actions={
          // On that tab, someone else's proposal is published by accepting it.
          <DraftActions offersPublish={draft.isAuthor || tab !== "/proposal"}>
            {draft.status === "draft" && <ProposeDialog id={draft.id} isMain={!draft.canPublish} />}
          </DraftActions>
        }
      >
        <DraftNotices />
        <Tabs
          label={t("Draft")}
          tabs={TABS.map(({ path, label }) => ({
            label: t(label),
            href: `/drafts/${draft.id}${path}`,
            isCurrent: path === tab,
          }))}
        />
        {children}
      </Page>
    </DraftProvider>
  );
}
