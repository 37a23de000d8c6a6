import { LRUCache } from "lru-cache";
import { z } from "zod";

import { sha256 } from "@/lib/base/digest";
import { namespacesWhere } from "@/lib/kernel/access";
import { number, text } from "@/lib/kernel/inputs";
import { defineQuery } from "@/lib/kernel/operation";
import { byOffset, pageOf, sliceToPage } from "@/lib/kernel/paging";
import { rankSimilarPairs, type SimilarPair } from "@/lib/matching/overlap";
import { markSharedWording } from "@/lib/matching/shared-wording";
import { tokenize } from "@/lib/matching/tokens";
import { risk } from "@/lib/registry/skill-view";
import { effectiveRisk } from "@/lib/registry/versions";

export const DEFAULT_MIN_SCORE = 0.3;

const wording = z.array(z.object({ text: z.string(), shared: z.boolean() }));
const side = z.object({
  skill: z.string(),
  risk,
  name: wording,
  description: wording,
  triggers: z.array(wording),
});

const conflictView = z.object({
  skills: z.tuple([z.string(), z.string()]),
  score: z.number(),
  /** Each skill's wording, cut into what the other shares and what it doesn't. */
  sides: z.tuple([side, side]),
});

export type ConflictView = z.output<typeof conflictView>;

// Keyed by the versions compared, which never change. What is hidden from a reader doesn't even sway their scores.
const reports = new LRUCache<string, Promise<SimilarPair[]>>({ max: 20 });

export const listConflicts = defineQuery({
  name: "conflicts.list",
  summary: "List the pairs of live skills whose wording overlaps, worst first.",
  route: "GET /conflicts",
  permission: "skills.read",
  input: z.object({
    namespace: text(64).optional(),
    minScore: number.min(0).max(1).default(DEFAULT_MIN_SCORE),
    ...byOffset,
  }),
  output: pageOf(conflictView).extend({ total: z.number() }),
  async handle({ namespace, minScore, ...paging }, { db, person }) {
    const versions = await db.version.findMany({
      where: {
        currentOf: {
          isLive: true,
          archivedAt: null,
          replacementId: null,
          namespace: { in: namespacesWhere(person, "skills.read", namespace) },
        },
      },
      select: {
        id: true,
        skillId: true,
        name: true,
        description: true,
        triggers: true,
        risk: true,
        skill: { select: { treatAsHighRisk: true } },
      },
      orderBy: { skillId: "asc" },
    });
    const texts = versions.map(({ name, description, triggers }) =>
      [name, description, ...triggers].join("\n"),
    );
    const key = sha256(versions.map((version) => version.id).join());
    const report = reports.get(key) ?? rankSimilarPairs(texts);
    reports.set(key, report);

    const describe = (index: number, other: number) => {
      const version = versions[index]!;
      const otherTerms = new Set(tokenize(texts[other]!).map((token) => token.term));
      const mark = (words: string) => markSharedWording(words, otherTerms);
      return {
        skill: version.skillId,
        risk: effectiveRisk(version, version.skill),
        name: mark(version.name),
        description: mark(version.description),
        triggers: version.triggers.map(mark),
      };
    };
    const pairs = (await report).filter(({ score }) => score >= minScore);
    const { items, nextCursor } = sliceToPage(pairs, paging);
    const conflicts = items.map(({ pair: [a, b], score }): ConflictView => {
      const sides: ConflictView["sides"] = [describe(a, b), describe(b, a)];
      return { skills: [sides[0].skill, sides[1].skill], score: Number(score.toFixed(4)), sides };
    });
    return { items: conflicts, nextCursor, total: pairs.length };
  },
});
