import { createTokenAction } from "@/app/actions";
import { ClientSetup } from "@/components/connect/client-setup";
import { LastHeard } from "@/components/connect/last-heard";
import { type SetupName, SETUPS } from "@/components/connect/setups";
import { WithAside } from "@/components/ui/layout";
import { LiveRefresh } from "@/components/ui/live-refresh";
import { listClients } from "@/lib/agents/list-clients";
import { readSettings } from "@/lib/base/settings";
import { currentPerson, load } from "@/lib/web/load";
import { oneOf, readQuery, type SearchParams } from "@/lib/web/search-params";

import { ConnectPage, TABS } from "./connect-page";
import { ShareLinks } from "./share-links";

export const metadata = { title: "Connect" };

export default async function ClientsPage({ searchParams }: { searchParams: SearchParams }) {
  const [person, query] = await Promise.all([currentPerson(), readQuery(searchParams)]);
  if (query.client === "share")
    return (
      <ConnectPage current="share">
        <ShareLinks />
      </ConnectPage>
    );
  const setup = oneOf(Object.keys(SETUPS) as SetupName[], query.client) ?? "claude-code";
  const { items } = await load(listClients, {});
  return (
    <ConnectPage current={setup}>
      <WithAside aside={<LastHeard contacts={items} />}>
        <ClientSetup
          key={setup}
          setup={setup}
          name={setup === "team" || setup === "mcp" ? "Agents" : TABS[setup]}
          url={readSettings().url}
          namespaces={[...person.rolesByNamespace.keys()]}
          create={createTokenAction}
        />
      </WithAside>
      <LiveRefresh seconds={5} />
    </ConnectPage>
  );
}
