import { z } from "zod";

import { type EvaluationCase, expectation } from "@/lib/engine/evaluation/cases";
import { mayDefineCases, readEvaluationCases } from "@/lib/engine/evaluation/read-cases";
import { draftEditObstacle } from "@/lib/features/authoring/drafts/shared/draft-access";
import { readDraftFiles } from "@/lib/features/authoring/drafts/shared/draft-files";
import { listStoredFiles } from "@/lib/features/registry/shared/stored-files";
import type { Db, Prisma } from "@/lib/platform/database/database";
import type { Refusal } from "@/lib/platform/errors/errors";
import { readStored } from "@/lib/platform/json/stored-json";
import { can, permissionObstacle } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";

import type { Target } from "./target";

const storedExpectations = z.array(expectation);

/** What a new console case belongs to. A draft's cases join the skill's when it is published. */
export function ownerOfCases({ draft, skillId }: Target) {
  return draft ? { draftId: draft.id } : { skillId: skillId! };
}

export function whereConsoleCases(target: Target): Prisma.EvaluationCaseWhereInput {
  return { OR: [ownerOfCases(target), ...(target.skillId ? [{ skillId: target.skillId }] : [])] };
}

/** The cases in the target's evals/, then those from the console. */
export async function loadCases(db: Db, target: Target) {
  const { draft, version } = target;
  const listed = draft ? (await readDraftFiles(db, draft)).files : await listStoredFiles(db, version.id);
  const files = [];
  for (const { path, read } of listed)
    files.push({ path, bytes: mayDefineCases(path) ? await read() : new Uint8Array() });
  const { cases, problems } = readEvaluationCases(files);
  const rows = await db.evaluationCase.findMany({
    where: whereConsoleCases(target),
    orderBy: [{ createdAt: "asc" }, { id: "asc" }],
  });
  const added = rows.map(({ id, draftId, prompt, expectations }) => ({
    id,
    draftId,
    case: {
      name: "",
      prompt,
      files: [],
      reference: "",
      expectations: readStored(storedExpectations, expectations),
      source: null,
    } satisfies EvaluationCase,
  }));
  const all: EvaluationCase[] = [...cases, ...added.map((each) => each.case)];
  return { all, fromFiles: cases, added, problems };
}

/** A reviewer may add cases too, to check what they are asked to approve. */
export function caseEditObstacle(
  person: Person,
  { draft, namespace }: Pick<Target, "draft" | "namespace">,
): Refusal | null {
  if (draft) return draftEditObstacle(person, draft);
  return can(person, "versions.review", namespace)
    ? null
    : permissionObstacle(person, "skills.publish", namespace);
}
