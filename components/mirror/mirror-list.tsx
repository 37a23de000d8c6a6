import { useT } from "#use-t";
import { ActionButton } from "@/components/ui/action-button";
import { Badge, type Tone } from "@/components/ui/badge";
import { Empty, List, Section } from "@/components/ui/layout";
import { LiveRefresh } from "@/components/ui/live-refresh";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import type { MirrorView } from "@/lib/features/agents/marketplace/mirrors/shared/mirror-view";
import { listOf, type Message, phrase } from "@/lib/platform/messages/message";
import { requestPushAction } from "@/lib/surfaces/web/actions";

import { type CollectionChoice, MirrorDialog, NewMirrorDialog, RemoveMirrorDialog } from "./mirror-dialogs";

const STATUSES: Record<MirrorView["status"], { tone: Tone; label: Message }> = {
  queued: { tone: "accent", label: phrase("Pushing") },
  current: { tone: "good", label: phrase("Up to date") },
  failed: { tone: "bad", label: phrase("Failed") },
};

export function MirrorList({ mirrors, choices }: { mirrors: MirrorView[]; choices: CollectionChoice[] }) {
  const t = useT();
  return (
    <Section title={t("Marketplace mirrors")}>
      <div className="flex flex-wrap items-center justify-between gap-3">
        <p className="max-w-2xl text-muted">
          {t(
            "A mirror pushes collections to a repository on your Git host and keeps them up to date, so that Cursor can import them as a team marketplace.",
          )}
        </p>
        <NewMirrorDialog choices={choices} />
      </div>
      {mirrors.length === 0 ? (
        <Empty title={t("No mirrors")}>
          {t("Create an empty repository on your Git host, then add it here.")}
        </Empty>
      ) : (
        <List>
          {mirrors.map((mirror) => (
            <MirrorRow key={mirror.id} mirror={mirror} choices={choices} />
          ))}
        </List>
      )}
      {mirrors.some(({ status }) => status === "queued") && <LiveRefresh seconds={2} />}
    </Section>
  );
}

function MirrorRow({ mirror, choices }: { mirror: MirrorView; choices: CollectionChoice[] }) {
  const t = useT();
  const { id, url, branch, status, collections, withheld, pushedAt, error } = mirror;
  const pushed = collections.filter((each) => !withheld.includes(each));
  return (
    <li className="space-y-2 px-4 py-3">
      <div className="flex flex-wrap items-start justify-between gap-3">
        <div className="min-w-0 grow basis-64 space-y-0.5 wrap-anywhere">
          <p className="flex flex-wrap items-center gap-x-2 font-medium">
            {url}
            <Badge tone={STATUSES[status].tone}>{t(STATUSES[status].label)}</Badge>
          </p>
          <p className="text-xs text-muted">
            {branch} · {pushed.length > 0 ? pushed.join(", ") : t("No collections")}
          </p>
          {pushedAt && (
            <p className="text-xs text-muted">
              {t.rich("Last push: {time}", { time: <Time at={pushedAt} /> })}
            </p>
          )}
        </div>
        <div className="flex flex-wrap gap-2">
          <ActionButton small action={requestPushAction} input={{ id }}>
            {t("Push now")}
          </ActionButton>
          <MirrorDialog mirror={mirror} choices={choices} />
          <RemoveMirrorDialog id={id} />
        </div>
      </div>
      {status === "failed" && (
        <Notice tone="bad" title={error}>
          {t(
            "Until a push succeeds, recalled skills stay in this repository. Skillyard retries every minute.",
          )}
        </Notice>
      )}
      {withheld.length > 0 && (
        <p className="text-xs text-muted">
          {t("Not pushed, because they were deleted or their namespace became private: {collections}.", {
            collections: listOf(withheld),
          })}
        </p>
      )}
    </li>
  );
}
