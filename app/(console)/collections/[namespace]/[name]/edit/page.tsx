import {
  type CollectionPageProps,
  loadCollection,
} from "@/app/(console)/collections/[namespace]/[name]/load-collection";
import { CollectionForm } from "@/components/collection/collection-form";
import { getT } from "@/components/language/get-t";
import { Page } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { allOf } from "@/lib/platform/messages/message";

export async function generateMetadata(props: CollectionPageProps) {
  const t = await getT();
  return { title: t("Edit {name}", { name: (await loadCollection(props)).title }) };
}

export default async function EditCollectionPage(props: CollectionPageProps) {
  const t = await getT();
  const { id, namespace, name, title, description, revision, ...collection } = await loadCollection(props);
  const members = [...collection.installs, ...collection.leftOut]
    .filter(({ neededBy }) => !neededBy)
    .map(({ skillId, name, pin }) => ({ skillId, name: name ?? skillId, pin }));

  return (
    <Page
      narrow
      title={t("Edit {name}", { name: title })}
      parent={{ label: title, href: `/collections/${id}` }}
    >
      {collection.obstacles.edit ? (
        <Notice tone="warn" title={collection.obstacles.edit} />
      ) : (
        <>
          {collection.plugin && (
            <Notice
              tone="warn"
              title={t(
                "This collection follows an imported plugin. Once you change it here, imports and syncs will no longer update it.",
              )}
            />
          )}
          {collection.requiredFor.length > 0 && (
            <Notice
              title={t(
                "This collection is required for {groups}. Changes to its skills reach their agents at the next update.",
                {
                  groups: allOf(collection.requiredFor),
                },
              )}
            />
          )}
          <CollectionForm existing={{ namespace, name, title, description, revision }} members={members} />
        </>
      )}
    </Page>
  );
}
