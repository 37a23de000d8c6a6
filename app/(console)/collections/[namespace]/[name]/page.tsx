import { partition } from "es-toolkit";

import { CollectionBadges } from "@/components/collection/collection-badges";
import { DeleteCollectionDialog, RequireDialog } from "@/components/collection/collection-dialogs";
import { InstallCommands } from "@/components/collection/install-commands";
import { MemberTable } from "@/components/collection/member-table";
import { ContextSection } from "@/components/cost/context-size";
import { getT } from "@/components/language/get-t";
import { ButtonLink } from "@/components/ui/button";
import { CopyId } from "@/components/ui/copy";
import { revealHidden } from "@/components/ui/format";
import { DetailList, Page, Section, WithAside } from "@/components/ui/layout";
import { pageOfList, Pager } from "@/components/ui/pager";
import { Time } from "@/components/ui/time";
import { listGroupNames } from "@/lib/features/identity/groups/list-group-names";
import { can } from "@/lib/platform/kernel/access";
import { allOf } from "@/lib/platform/messages/message";
import { currentPerson, load, PAGE_ROWS } from "@/lib/surfaces/web/load";
import { readQuery } from "@/lib/surfaces/web/search-params";

import { type CollectionPageProps, loadCollection } from "./load-collection";

export async function generateMetadata(props: CollectionPageProps) {
  return { title: (await loadCollection(props)).title };
}

export default async function CollectionPage(props: CollectionPageProps) {
  const t = await getT();
  const [person, query] = await Promise.all([currentPerson(), readQuery(props.searchParams)]);
  const collection = await loadCollection(props);
  const { id, namespace, name, title, installs, leftOut, requiredFor, obstacles } = collection;
  const path = `/collections/${id}`;
  const groups = can(person, "settings.manage", null) ? (await load(listGroupNames, {})).names : null;
  const [listed, needed] = partition(installs, ({ neededBy }) => !neededBy);
  // What is left out comes first, so that it is seen in a long collection.
  const { items, nextCursor } = pageOfList([...leftOut, ...listed, ...needed], query.cursor, PAGE_ROWS);
  const blocked = can(person, "skills.publish", namespace) && (obstacles.edit ?? obstacles.delete);

  const aside = (
    <>
      <Section title={t("Required for")}>
        <p className="wrap-anywhere text-muted">
          {requiredFor.length > 0
            ? t("Members of {groups}.", { groups: allOf(requiredFor) })
            : t("No groups. People choose whether to install it.")}
        </p>
        {groups && <RequireDialog address={{ namespace, name }} groups={groups} requiredFor={requiredFor} />}
        {blocked && <p className="text-xs wrap-anywhere text-muted">{blocked}</p>}
      </Section>
      <ContextSection of="collection" size={collection.context} />
      <DetailList
        details={{
          [t("ID")]: <CopyId id={id} />,
          [t("Updated")]: <Time at={collection.updatedAt} />,
        }}
      />
    </>
  );

  return (
    <Page
      title={revealHidden(title)}
      parent={{ label: t("Collections"), href: "/collections" }}
      badges={<CollectionBadges {...collection} />}
      lead={collection.description}
      actions={
        <>
          {!obstacles.delete && (
            <DeleteCollectionDialog
              address={{ namespace, name }}
              title={title}
              isImported={!!collection.plugin}
            />
          )}
          {!obstacles.edit && (
            <ButtonLink href={`${path}/edit`} variant="primary">
              {t("Edit collection")}
            </ButtonLink>
          )}
        </>
      }
    >
      <WithAside aside={aside}>
        <Section title={t("Installation")}>
          {collection.isRequired && (
            <p>{t("This collection is required for you, so updates install it automatically.")}</p>
          )}
          <InstallCommands id={id} />
        </Section>
        <Section
          title={t("Skills")}
          aside={t("{installed, number} to install{leftOut, plural, =0 {} other {, # left out}}", {
            installed: installs.length,
            leftOut: leftOut.length,
          })}
        >
          <MemberTable members={items} contextBySkill={collection.contextBySkill} />
          <Pager path={path} query={query} nextCursor={nextCursor} />
        </Section>
      </WithAside>
    </Page>
  );
}
