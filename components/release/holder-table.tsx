import { useT } from "#use-t";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/layout";
import { Pager } from "@/components/ui/pager";
import { Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { Holders } from "@/lib/features/agents/installs/list-holders";
import { clientLabel } from "@/lib/platform/kernel/clients";
import type { Query } from "@/lib/surfaces/web/search-params";

export function HolderTable({ skill, holders, query }: { skill: string; holders: Holders; query: Query }) {
  const t = useT();
  const { items, everyone, people, nextCursor } = holders;
  if (!everyone && people === 0) return null;
  return (
    <Section
      title={everyone ? t("Installed copies") : t("Your installed copies")}
      aside={
        everyone &&
        people > 0 &&
        t("Installed by {people, plural, one {# person} other {# people}}", { people })
      }
    >
      <Table
        rows={items}
        rowKey={({ person, place }) => `${person.email} ${place}`}
        empty={
          <p className="text-muted">
            {t(
              "No installed copies. They appear here when someone installs the skill with the command line or a plugin.",
            )}
          </p>
        }
        columns={[
          {
            heading: t("User"),
            grows: true,
            cell: ({ person, client, place }) => (
              <>
                <div title={person.email}>{person.name}</div>
                {client && place && (
                  <div className="text-xs text-muted">
                    {t("{client}, location {place}", { client: t(clientLabel(client)), place })}
                  </div>
                )}
              </>
            ),
          },
          {
            heading: t("Version"),
            cell: ({ version, recalled }) => (
              <div className="flex flex-col items-start gap-x-2 gap-y-1 lg:flex-row lg:items-center">
                {version ? (
                  <span className="font-mono text-xs">{version}</span>
                ) : (
                  <span className="text-muted">{t("Not reported")}</span>
                )}
                {recalled && <Badge tone="bad">{t("Recalled")}</Badge>}
              </div>
            ),
          },
          { heading: t("Last seen"), cell: ({ seenAt }) => <Time at={seenAt} /> },
        ]}
      />
      <Pager path={`/skills/${skill}`} query={query} nextCursor={nextCursor} name="holders" />
    </Section>
  );
}
