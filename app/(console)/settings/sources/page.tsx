import { SettingsPage } from "@/app/(console)/settings/settings-page";
import { getT, pageTitle } from "@/components/language/get-t";
import type { CollectionChoice } from "@/components/mirror/mirror-dialogs";
import { MirrorList } from "@/components/mirror/mirror-list";
import { NewSourceDialog } from "@/components/source/source-dialogs";
import { isBusy, SourceStatus } from "@/components/source/source-status";
import { Empty } from "@/components/ui/layout";
import { TitleLink } from "@/components/ui/link";
import { LiveRefresh } from "@/components/ui/live-refresh";
import { Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { listMirrors } from "@/lib/features/agents/marketplace/mirrors/list-mirrors";
import { listNamespaces } from "@/lib/features/identity/namespaces/list-namespaces";
import { listCollections } from "@/lib/features/registry/collections/list-collections";
import { listSources } from "@/lib/features/registry/sources/list-sources";
import { can, namespacesWhere } from "@/lib/platform/kernel/access";
import { LIMITS } from "@/lib/platform/limits";
import { msg, phrase } from "@/lib/platform/messages/message";
import { currentPerson, load } from "@/lib/surfaces/web/load";

export const generateMetadata = pageTitle(phrase("Sources"));

async function loadMirrors() {
  const all = { limit: LIMITS.pageSize };
  const [mirrors, namespaces] = await Promise.all([load(listMirrors, all), load(listNamespaces, all)]);
  const hidden = new Set(
    namespaces.items.filter(({ visibility }) => visibility === "private").map(({ name }) => name),
  );
  const choices: CollectionChoice[] = [];
  // Every page, since saving a mirror drops any collection that its form doesn't offer.
  for (let cursor: string | null = "0"; cursor !== null;) {
    const page: Awaited<ReturnType<typeof loadCollections>> = await loadCollections(cursor);
    for (const { id, title, namespace } of page.items)
      choices.push({ id, title, isPrivate: hidden.has(namespace) });
    cursor = page.nextCursor;
  }
  return { mirrors: mirrors.items, choices };
}

const loadCollections = (cursor: string) => load(listCollections, { limit: LIMITS.pageSize, cursor });

export default async function SourcesPage() {
  const t = await getT();
  const person = await currentPerson();
  const { items } = await load(listSources, { limit: LIMITS.pageSize });
  const namespaces = namespacesWhere(person, "skills.publish");
  return (
    <SettingsPage
      current="sources"
      lead={t(
        "A source syncs skills into a namespace from a Git repository or a folder on the server. To change those skills, edit them in the source.",
      )}
      action={
        namespaces.length > 0 && (
          <NewSourceDialog namespaces={namespaces} mayNameFolder={can(person, "settings.manage", null)} />
        )
      }
    >
      <Table
        rows={items}
        empty={
          <Empty title={t("No sources")}>
            {namespaces.length > 0
              ? t("Add the repository that contains your team's skills.")
              : t("A publisher can add the repository that contains your team's skills.")}
          </Empty>
        }
        rowKey={(source) => source.id}
        columns={[
          {
            heading: t("Source"),
            grows: true,
            cell: ({ id, location, namespace, ref, path }) => (
              <>
                <TitleLink href={`/settings/sources/${id}`}>{location}</TitleLink>
                <p className="text-xs text-muted">
                  {[ref, path, t("syncs to {namespace}", { namespace })].filter(Boolean).join(" · ")}
                </p>
              </>
            ),
          },
          { heading: t("Status"), cell: (source) => <SourceStatus source={source} /> },
          {
            heading: t(msg("skills_field", "Skills")),
            secondary: true,
            numeric: true,
            cell: (source) => source.skills,
          },
          {
            heading: t("Last sync"),
            secondary: true,
            numeric: true,
            cell: ({ syncedAt }) => (syncedAt ? <Time at={syncedAt} /> : t("Never")),
          },
        ]}
      />
      {can(person, "settings.manage", null) && <MirrorList {...await loadMirrors()} />}
      {items.some(isBusy) && <LiveRefresh seconds={2} />}
    </SettingsPage>
  );
}
