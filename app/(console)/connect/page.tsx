import { useT } from "#use-t";
import { BrowserSetup } from "@/components/connect/browser-setup";
import { ClientSetup } from "@/components/connect/client-setup";
import { type SetupName, SETUPS } from "@/components/connect/setups";
import { getT, pageTitle } from "@/components/language/get-t";
import { List, Section, WithAside } from "@/components/ui/layout";
import { LiveRefresh } from "@/components/ui/live-refresh";
import { Time } from "@/components/ui/time";
import { type ClientActivity, listClients } from "@/lib/features/agents/list-clients";
import { listTokens } from "@/lib/features/identity/tokens/list-tokens";
import { type Client, CLIENTS } from "@/lib/platform/kernel/clients";
import { LIMITS } from "@/lib/platform/limits";
import { phrase } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { oneOf, readQuery, type SearchParams } from "@/lib/surfaces/web/search-params";

import { ConnectPage, TABS } from "./connect-page";
import { ShareLinks } from "./share-links";
import { TeamSetup } from "./team-setup";

export const generateMetadata = pageTitle(phrase("Connect"));

const TOKEN_NAMES = { ...TABS, mcp: phrase("MCP client"), team: phrase("Team setup") };

/** Adds a number if the name is taken, so that tokens for the same client can be told apart. */
function unusedName(base: string, tokens: { name: string }[]): string {
  const used = new Set(tokens.map(({ name }) => name));
  let name = base;
  for (let number = 2; used.has(name); number++) name = `${base} ${number}`;
  return name;
}

export default async function ClientsPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const [person, query] = await Promise.all([currentPerson(), readQuery(searchParams)]);
  if (query.client === "share")
    return (
      <ConnectPage current="share">
        <ShareLinks />
      </ConnectPage>
    );
  const setup = oneOf(Object.keys(SETUPS) as SetupName[], query.client) ?? "claude-code";
  const [{ items }, tokens] = await Promise.all([
    load(listClients, {}),
    load(listTokens, { limit: LIMITS.pageSize }),
  ]);
  const steps = (
    <ClientSetup
      key={setup}
      setup={setup}
      name={unusedName(t(TOKEN_NAMES[setup]), tokens.items)}
      url={readSettings().url}
      namespaces={[...person.rolesByNamespace.keys()]}
    />
  );
  return (
    <ConnectPage current={setup}>
      <WithAside aside={<LastSeen contacts={items} />}>
        {(setup === "mcp" || setup === "cli") && <BrowserSetup setup={setup} url={readSettings().url} />}
        {setup === "team" ? <TeamSetup>{steps}</TeamSetup> : steps}
      </WithAside>
      <LiveRefresh seconds={5} />
    </ConnectPage>
  );
}

const SHOWN: Client[] = [
  "claude-code",
  "claude-code-hooks",
  "codex",
  "cursor",
  "mcp",
  "cli",
  "openai",
  "api",
];

function LastSeen({ contacts }: { contacts: ClientActivity[] }) {
  const t = useT();
  return (
    <Section title={t("Last seen")}>
      <List>
        {SHOWN.map((client) => {
          const { own, team } = contacts.find((each) => each.client === client) ?? {};
          return (
            <li key={client} className="px-3 py-2 wrap-anywhere">
              <p className="flex justify-between gap-3">
                {t(CLIENTS[client])}{" "}
                {own ? (
                  <span className="text-good">
                    <Time at={own.at} />
                  </span>
                ) : (
                  <span className="shrink-0 text-muted">
                    {team?.people ? t("You haven't connected") : t("Never connected")}
                  </span>
                )}
              </p>
              {own && (
                <p className="text-xs text-muted">{t("Using your token “{name}”", { name: own.token })}</p>
              )}
              {team && team.people > Number(Boolean(own)) && (
                <p className="text-xs text-muted">
                  {t.rich("{count, plural, one {# user} other {# users}} in total, last seen {time}", {
                    count: team.people,
                    time: <Time at={team.at} />,
                  })}
                </p>
              )}
            </li>
          );
        })}
      </List>
    </Section>
  );
}
