import { differenceBy, memoize, union } from "es-toolkit";

import { notify } from "@/lib/features/notifications/shared/notify";
import type { Catalog } from "@/lib/features/registry/shared/catalog";
import { ownersOf } from "@/lib/features/registry/shared/owners";
import { namespaceOf } from "@/lib/features/registry/shared/skill-id";
import { skillPageUrl } from "@/lib/features/registry/shared/skill-page";
import type { Db } from "@/lib/platform/database/database";
import { addToGroup } from "@/lib/platform/group-by";
import { loadPeople } from "@/lib/platform/kernel/people";
import { msg, sentences, verbatim } from "@/lib/platform/messages/message";

import { type GoldenOutcome, type Regression, regressionKey, toRegressionView } from "./golden-outcome";

const MAX_LISTED = 10;

/** Notifies both skills' owners of each new regression, in one notification per person. */
export async function notifyOfRegressions(
  tx: Db,
  { entries }: Catalog,
  before: Map<string, GoldenOutcome>,
  now: Map<string, GoldenOutcome>,
): Promise<void> {
  const ownersOfSkill = memoize((skill: string) => ownersOf(tx, entries.get(skill)!));
  const byOwner = new Map<string, [victim: string, Regression][]>();
  for (const [victim, { flags }] of now) {
    const known = before.get(victim)?.flags ?? [];
    for (const regression of differenceBy(flags, known, regressionKey)) {
      const owners = union(await ownersOfSkill(victim), await ownersOfSkill(regression.culprit));
      for (const id of owners) addToGroup(byOwner, id, [victim, regression]);
    }
  }
  for (const person of await loadPeople(tx, { id: { in: [...byOwner.keys()] } })) {
    const views = byOwner
      .get(person.id)!
      .map(([victim, regression]) => toRegressionView(person, victim, regression));
    const { skill, sentence, queries } = views[0]!;
    const isSingle = views.length === 1;
    const requests = queries
      .slice(0, MAX_LISTED)
      .map((query) => query.slice(0, 200).toWellFormed())
      .join("\n");
    const others = views.slice(1, MAX_LISTED).map((view) => view.sentence);
    await notify(tx, [person.id], {
      namespace: isSingle ? namespaceOf(skill) : null,
      title: isSingle
        ? sentence
        : msg(
            "routing_regressions",
            "{count, plural, one {# routing regression} other {# routing regressions}} found",
            { count: views.length },
          ),
      body: isSingle ? (requests ? verbatim(requests) : null) : sentences(sentence, ...others),
      link: isSingle ? skillPageUrl(skill, "routing") : "/routing/golden",
    });
  }
}
