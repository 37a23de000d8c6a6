import { forbidden } from "next/navigation";

import { CollectionForm } from "@/components/collection/collection-form";
import { getT, pageTitle } from "@/components/language/get-t";
import { Page } from "@/components/ui/layout";
import { getSkill } from "@/lib/features/registry/catalog/get-skill";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import { phrase } from "@/lib/platform/messages/message";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { readQuery, type SearchParams } from "@/lib/surfaces/web/search-params";

export const generateMetadata = pageTitle(phrase("Create collection"));

export default async function NewCollectionPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const [person, { skill }] = await Promise.all([currentPerson(), readQuery(searchParams)]);
  const namespaces = namespacesWhere(person, "skills.publish");
  if (namespaces.length === 0) forbidden();
  const first = skill ? await load(getSkill, { skill }) : null;
  return (
    <Page narrow title={t("Create collection")} parent={{ label: t("Collections"), href: "/collections" }}>
      <CollectionForm
        namespaces={namespaces}
        members={first ? [{ skillId: first.id, name: first.name, pin: null }] : []}
      />
    </Page>
  );
}
