import { forbidden } from "next/navigation";

import { getT, pageTitle } from "@/components/language/get-t";
import { PublishForm } from "@/components/publish/publish-form";
import { CopyBlock } from "@/components/ui/copy";
import { Page, Section } from "@/components/ui/layout";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import { phrase } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";
import { currentPerson } from "@/lib/surfaces/web/load";
import { oneOf, readQuery, type SearchParams } from "@/lib/surfaces/web/search-params";

export const generateMetadata = pageTitle(phrase("Publish"));

export default async function PublishPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const namespaces = namespacesWhere(await currentPerson(), "skills.publish");
  if (namespaces.length === 0) forbidden();
  const { namespace } = await readQuery(searchParams);
  const initial = oneOf(namespaces, namespace) ?? oneOf(namespaces, "default") ?? namespaces[0]!;
  return (
    <Page
      narrow
      title={t("Publish")}
      parent={{ label: t("Catalog"), href: "/skills" }}
      lead={t(
        "A version can't be changed after it's published. Versions with medium or high risk, or with a severe finding, need review before they go live.",
      )}
    >
      <PublishForm namespaces={namespaces} initialNamespace={initial} />
      <Section title={t("Command line")} aside={t("Keeps files executable, unlike a folder upload")}>
        <CopyBlock
          // oxlint-disable-next-line skillyard/no-inline-text -- A command.
          text={`SKILLYARD_URL=${readSettings().url} SKILLYARD_TOKEN=… skillyard publish ./my-skill`}
        />
      </Section>
    </Page>
  );
}
