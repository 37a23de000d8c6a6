import { AddToCollection } from "@/components/collection/add-to-collection";
import { getT } from "@/components/language/get-t";
import { Section } from "@/components/ui/layout";
import { TextLink } from "@/components/ui/link";
import { Pager } from "@/components/ui/pager";
import type { SkillDetail } from "@/lib/features/registry/catalog/get-skill";
import { listCollections } from "@/lib/features/registry/collections/list-collections";
import { listNeeds } from "@/lib/features/registry/collections/list-needs";
import { canSomewhere } from "@/lib/platform/kernel/access";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { type Query, withQuery } from "@/lib/surfaces/web/search-params";

const LISTED = 10;
const LIST_CLASS = "space-y-1 wrap-anywhere text-muted";

/** What a skill needs, what needs it, and the collections that list it. */
export async function RelatedSkills({ skill, query }: { skill: SkillDetail; query: Query }) {
  const t = await getT();
  const [person, { installs, leftOut, neededBy }, collections] = await Promise.all([
    currentPerson(),
    load(listNeeds, { skill: `${skill.id}@${skill.version}`, limit: LISTED, cursor: query.neededBy }),
    load(listCollections, { skill: skill.id, limit: LISTED }),
  ]);
  const mayAdd = canSomewhere(person, "skills.publish");
  return (
    <>
      {installs.length + leftOut.length > 0 && (
        <Section title={t("Needed skills")}>
          <ul className={LIST_CLASS}>
            {installs.map(({ skillId, name, version }) => (
              <li key={skillId}>
                <TextLink href={`/skills/${skillId}`}>{name}</TextLink>{" "}
                <span className="font-mono text-xs">{version}</span>
              </li>
            ))}
            {leftOut.map(({ skillId, reason }) => (
              <li key={skillId} className="text-warn">
                {t("Left out: {reason}", { reason })}
              </li>
            ))}
          </ul>
          <p className="text-xs text-muted">
            {t("Installing this skill also installs the skills that it needs.")}
          </p>
        </Section>
      )}
      {neededBy.items.length > 0 && (
        <Section title={t("Needed by")}>
          <ul className={LIST_CLASS}>
            {neededBy.items.map(({ skillId, name }) => (
              <li key={skillId}>
                <TextLink href={`/skills/${skillId}`}>{name}</TextLink>
              </li>
            ))}
          </ul>
          <Pager
            path={`/skills/${skill.id}`}
            query={query}
            name="neededBy"
            nextCursor={neededBy.nextCursor}
          />
        </Section>
      )}
      {(mayAdd || collections.total > 0) && (
        <Section title={t("In collections")}>
          <ul className={LIST_CLASS}>
            {collections.items.map(({ id, title }) => (
              <li key={id}>
                <TextLink href={`/collections/${id}`}>{title}</TextLink>
              </li>
            ))}
            {collections.nextCursor && (
              <li>
                <TextLink href={withQuery("/collections", { skill: skill.id })}>
                  {t("View all {count, number} collections", { count: collections.total })}
                </TextLink>
              </li>
            )}
            {collections.total === 0 && <li>{t("None")}</li>}
          </ul>
          {mayAdd && <AddToCollection skill={skill.id} />}
        </Section>
      )}
    </>
  );
}
