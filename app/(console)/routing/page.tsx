import { getT, pageTitle } from "@/components/language/get-t";
import { Playground } from "@/components/routing/playground";
import { SemanticRouting } from "@/components/routing/semantic-routing";
import { getRoutingStatus } from "@/lib/features/routing/local-model/get-routing-status";
import { can, namespacesWhere } from "@/lib/platform/kernel/access";
import { phrase } from "@/lib/platform/messages/message";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { readQuery, type SearchParams } from "@/lib/surfaces/web/search-params";

import { RoutingPage } from "./routing-page";

export const generateMetadata = pageTitle(phrase("Playground"));

export default async function PlaygroundPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const [person, { request = "" }] = await Promise.all([currentPerson(), readQuery(searchParams)]);
  const status = can(person, "settings.manage", null) && (await load(getRoutingStatus, {}));
  return (
    <RoutingPage
      current="/routing"
      lead={t(
        "Enter a request as you would to an agent, and see which skill it matches and why. Nothing is run.",
      )}
    >
      {status && <SemanticRouting status={status} />}
      <Playground
        initialRequest={request}
        namespaces={{
          all: namespacesWhere(person, "skills.read"),
          run: namespacesWhere(person, "runs.start"),
          publish: namespacesWhere(person, "skills.publish"),
        }}
      />
    </RoutingPage>
  );
}
