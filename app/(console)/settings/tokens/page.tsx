import { SettingsPage } from "@/app/(console)/settings/settings-page";
import { getT, pageTitle } from "@/components/language/get-t";
import { TokenDialog } from "@/components/people/token-dialog";
import { SCOPE_LABELS } from "@/components/people/token-limit-fields";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Empty } from "@/components/ui/layout";
import { Pager } from "@/components/ui/pager";
import { Table } from "@/components/ui/table";
import { Tabs } from "@/components/ui/tabs";
import { Time } from "@/components/ui/time";
import { listTokens } from "@/lib/features/identity/tokens/list-tokens";
import { can } from "@/lib/platform/kernel/access";
import { isServiceAccount } from "@/lib/platform/kernel/service-accounts";
import { listOf, msg, phrase } from "@/lib/platform/messages/message";
import { revokeTokenAction } from "@/lib/surfaces/web/actions";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { readQuery, type SearchParams, withQuery } from "@/lib/surfaces/web/search-params";

export const generateMetadata = pageTitle(phrase("API tokens"));

const hasPassed = (at: Date | null) => at !== null && at < new Date();

/** An app names itself, so its redirect addresses tell it from another of that name. */
function placesOf(redirectUris: string[]): string[] {
  const urls = redirectUris.map((each) => new URL(each));
  return [
    ...new Set(urls.map(({ protocol, hostname }) => (/^https?:$/.test(protocol) ? hostname : protocol))),
  ];
}

export default async function TokensPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const [me, query] = await Promise.all([currentPerson(), readQuery(searchParams)]);
  const all = query.all === "true";
  const { items, nextCursor } = await load(listTokens, { all, owner: query.owner, cursor: query.cursor });
  const showsOwn = !all && !query.owner;
  const account = query.owner && isServiceAccount({ email: query.owner }) ? query.owner : undefined;
  const tabs = [
    { label: t("Your tokens"), href: "/settings/tokens", isCurrent: showsOwn },
    { label: t("All tokens"), href: "/settings/tokens?all=true", isCurrent: all && !query.owner },
    ...(query.owner
      ? [{ label: query.owner, href: withQuery("/settings/tokens", { owner: query.owner }), isCurrent: true }]
      : []),
  ];
  return (
    <SettingsPage
      current="tokens"
      lead={
        account
          ? t(
              "A service account's token has the account's roles. The token's creator can't approve its runs or review its versions.",
            )
          : t(
              "A token acts on your behalf, with your current roles. It can't approve runs, review versions, manage people or create other tokens.",
            )
      }
      action={
        (!account || can(me, "people.manage", null)) && (
          <TokenDialog owner={account} namespaces={[...me.rolesByNamespace.keys()]} />
        )
      }
    >
      {can(me, "people.read", null) && <Tabs label={t("Token owner")} tabs={tabs} />}
      <Table
        rows={items}
        empty={
          showsOwn ? (
            <Empty
              title={t("You have no tokens")}
              action={<ButtonLink href="/connect">{t("Connect an agent")}</ButtonLink>}
            >
              {t("Create a token for the command line, a script or an agent.")}
            </Empty>
          ) : (
            <Empty title={t("No tokens")}>
              {account && t("An instance admin can create a token for this service account.")}
            </Empty>
          )
        }
        rowKey={(token) => token.id}
        columns={[
          {
            heading: t("Name"),
            grows: true,
            cell: ({ name, scope, namespaces, expiresAt, owner, maker, suspended, app }) => (
              <>
                <span className="font-medium">{name}</span> {app && <Badge>{t("Connected app")}</Badge>}{" "}
                {hasPassed(expiresAt) && <Badge tone="warn">{t("Expired")}</Badge>}{" "}
                {suspended && <Badge tone="bad">{t("Suspended")}</Badge>}
                {!showsOwn && (
                  <p className="text-xs">{maker ? owner.name : `${owner.name} (${owner.email})`}</p>
                )}
                {app && (
                  <p className="text-xs wrap-anywhere text-muted">
                    {t("Signs in through {places}", { places: listOf(placesOf(app.redirectUris)) })}
                  </p>
                )}
                {maker && (
                  <p className="text-xs text-muted">
                    {suspended
                      ? t("Created by {name}, who is no longer an instance admin", { name: maker.name })
                      : t("Created by {name}", { name: maker.name })}
                  </p>
                )}
                <p className="text-xs text-muted">
                  {namespaces.length > 0
                    ? t("{permissions} (only in {namespaces})", {
                        permissions: SCOPE_LABELS[scope],
                        namespaces: listOf(namespaces),
                      })
                    : t(SCOPE_LABELS[scope])}
                </p>
              </>
            ),
          },
          { heading: t("Created"), secondary: true, cell: (token) => <Time at={token.createdAt} /> },
          {
            heading: t("Last used"),
            cell: ({ lastUsedAt }) => (lastUsedAt ? <Time at={lastUsedAt} /> : t("Never")),
          },
          {
            heading: t("Expires"),
            secondary: true,
            cell: ({ expiresAt }) => (expiresAt ? <Time at={expiresAt} /> : t(msg("never_expires", "Never"))),
          },
        ]}
        actions={({ id, name, owner }) =>
          (owner.email === me.email || can(me, "people.manage", null)) && (
            <ConfirmDialog
              trigger={t("Revoke")}
              title={t("Revoke {name}?", { name })}
              submit={t("Revoke token")}
              description={t(
                "The token will stop working immediately. Its unfinished runs will be cancelled, and its schedules will stop. This can't be undone.",
              )}
              action={revokeTokenAction}
              input={{ id }}
            />
          )
        }
      />
      <Pager path="/settings/tokens" query={query} nextCursor={nextCursor} />
    </SettingsPage>
  );
}
