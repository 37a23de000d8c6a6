import { useT } from "#use-t";
import { VersionBadge } from "@/components/skill/badges";
import { SkillLink } from "@/components/skill/skill-link";
import { Badge } from "@/components/ui/badge";
import { List, Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import type { UploadResult } from "@/lib/features/registry/publishing/publish-versions";
import { groupBy } from "@/lib/platform/group-by";
import { phrase } from "@/lib/platform/messages/message";
import { withQuery } from "@/lib/surfaces/web/search-params";

/** In display order: results that need action come first. */
const COUNTS = {
  refused: phrase("{count, number} failed"),
  in_review: phrase("{count, number} in review"),
  held: phrase("{count, number} held"),
  live: phrase("{count, number} live"),
  unchanged: phrase("{count, number} unchanged"),
};

const EXPLANATIONS = {
  in_review: phrase("An approver must review this version before it can run."),
  held: phrase("Published, but not live. Release it on the skill's page, under Activity → Versions."),
  live: phrase("Available in the catalog."),
  unchanged: phrase("These files have already been published."),
};

export function Results({ title, results }: { title: string; results: UploadResult[] }) {
  const t = useT();
  const groups = groupBy<string, UploadResult>(results, (result) =>
    "error" in result ? "refused" : result.status,
  );
  const kinds = Object.entries(COUNTS).filter(([kind]) => groups.has(kind));
  const summary = kinds.map(([kind, label]) => t(label, { count: groups.get(kind)!.length })).join(" · ");
  return (
    <Section title={title} aside={<output>{results.length > 1 && summary}</output>}>
      <List>
        {kinds.flatMap(([kind]) =>
          groups.get(kind)!.map((result, index) => <ResultRow key={`${kind} ${index}`} result={result} />),
        )}
      </List>
    </Section>
  );
}

function ResultRow({ result }: { result: UploadResult }) {
  const t = useT();
  const isRefused = "error" in result;
  return (
    <li className="flex items-start gap-3 px-3 py-2.5">
      <span className="w-20 shrink-0">
        {isRefused ? <Badge tone="bad">{t("Failed")}</Badge> : <VersionBadge status={result.status} />}
      </span>
      <div className="min-w-0 wrap-anywhere">
        {isRefused ? (
          <p className="font-medium">{result.path}</p>
        ) : (
          <Link
            href={withQuery(`/skills/${result.skill}`, { version: result.version })}
            className="font-medium link"
          >
            {result.skill}@{result.version}
          </Link>
        )}
        <p className="text-muted">
          {isRefused ? result.error : t(EXPLANATIONS[result.status])} {result.note}
        </p>
        {!isRefused && result.neighbours && (
          <p className="flex flex-wrap gap-x-2 text-xs text-muted">
            {t("Similar skills:")}
            {result.neighbours.map(({ skill }) => (
              <SkillLink key={skill} id={skill} />
            ))}
          </p>
        )}
      </div>
    </li>
  );
}
