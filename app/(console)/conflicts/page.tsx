import { ConflictCard } from "@/components/conflict/conflict-card";
import { namespaceFilter } from "@/components/skill/namespace-filter";
import { Filters } from "@/components/ui/filters";
import { Empty, Page } from "@/components/ui/layout";
import { Pager } from "@/components/ui/pager";
import { DEFAULT_MIN_SCORE, listConflicts } from "@/lib/insights/list-conflicts";
import { currentPerson, load } from "@/lib/web/load";
import { oneOf, readQuery, type SearchParams } from "@/lib/web/search-params";

export const metadata = { title: "Conflicts" };

export default async function ConflictsPage({ searchParams }: { searchParams: SearchParams }) {
  const [person, query] = await Promise.all([currentPerson(), readQuery(searchParams)]);
  const { namespace, cursor } = query;
  const minScore = oneOf(["0.6", "0"], query.minScore);
  const conflicts = await load(listConflicts, { namespace, minScore, cursor, limit: 20 });
  return (
    <Page
      title="Conflicts"
      lead="Live skills that read so alike that an agent may pick the wrong one, worst first. Shared wording is marked: reword one of the pair, or yank it."
    >
      <Filters
        filters={[
          namespaceFilter(person),
          {
            type: "select",
            name: "minScore",
            label: "Likeness",
            all: `At least ${DEFAULT_MIN_SCORE * 100}% alike`,
            choices: [
              ["0.6", "At least 60% alike"],
              ["0", "Weak pairs too"],
            ],
          },
        ]}
      />
      {conflicts.items.length === 0 && (
        <Empty title="No conflicts">
          No two live skills are that alike. Choose weak pairs to see the nearest ones.
        </Empty>
      )}
      <ol className="space-y-4">
        {conflicts.items.map((conflict) => (
          <ConflictCard key={conflict.skills.join()} conflict={conflict} />
        ))}
      </ol>
      <Pager path="/conflicts" query={query} nextCursor={conflicts.nextCursor} />
    </Page>
  );
}
