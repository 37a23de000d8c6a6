import { runRounds, type Side } from "@/lib/engine/evaluation/rounds";
import { withModelUsage } from "@/lib/features/insights/costs/shared/model-usage";
import type { StoredVersion } from "@/lib/features/registry/shared/versions";
import { loadRequester } from "@/lib/features/runs/shared/requester";
import { converse } from "@/lib/features/tryouts/shared/converse";
import type { Subject } from "@/lib/features/tryouts/shared/subject";
import type { Db } from "@/lib/platform/database/database";
import { asRefusal, Refusal } from "@/lib/platform/errors/errors";
import type { PrepareContext } from "@/lib/platform/jobs/job";
import type { Person } from "@/lib/platform/kernel/actor";
import { msg } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";

import { readInputFiles } from "../shared/input-files";
import { storeAnswers } from "../shared/store-answers";
import { modelObstacle, resolveSide } from "./sides";
import { designOf, type StoredEvaluation, withVersions } from "./stored-evaluation";

/** Answers the rounds that remain, unless it is cancelled. Throws why it can't go on. */
export async function answerRounds(
  id: string,
  { db, signal, withConnection }: PrepareContext,
): Promise<void> {
  const evaluation = await findRunning(db, id);
  if (!evaluation) return;
  const { namespace } = evaluation;
  const design = designOf(evaluation);
  const firstRound = await db.evaluationAnswer.count({ where: { evaluationId: id, side: "candidate" } });
  let roundsLeft = design.cases.length * design.repeats - firstRound;
  if (roundsLeft === 0) return;

  const person = await loadRequester(db, evaluation);
  // Read once, so that a draft's author can go on editing.
  const subjects = await resolveSubjects(db, person, evaluation);
  if (subjects.candidate.digest !== evaluation.digest)
    throw new Refusal(
      "conflict",
      msg("evaluation_draft_edited", "The draft was edited. Start a new evaluation."),
    );
  await checkModel(db, namespace);
  await recordModel(db, evaluation, firstRound);

  const { skillId } = subjects.candidate;
  const scopeOf = (side: Side) => ({
    namespace,
    skillId,
    versionId: subjects[side]?.versionId,
    personId: person.id,
    client: person.client,
  });
  const rounds = runRounds(
    design,
    {
      signal,
      async ask(side, evaluationCase) {
        const usage = { purpose: "evaluation" as const, ...scopeOf(side) };
        const { prompt } = evaluationCase;
        const files = await readInputFiles(evaluationCase, subjects.candidate.files);
        // The skill's scripts may call the model too.
        return withModelUsage(usage, () =>
          converse({ subject: subjects[side], person, prompt, files, usage, hidesEvals: true, signal }),
        );
      },
      aroundJudge: (side, judge) => withModelUsage({ purpose: "judge", ...scopeOf(side) }, judge),
    },
    firstRound,
  );
  for await (const answers of rounds) {
    const current = await findRunning(db, id);
    if (!current) return;
    await withConnection(() => storeAnswers(db, id, answers));
    if (--roundsLeft > 0) await checkAccess(db, current);
    if (roundsLeft > 0 || answers.some(({ score }) => score === null)) await checkModel(db, namespace);
  }
}

function findRunning(db: Db, id: string) {
  return db.evaluation.findFirst({
    where: { id, status: "running" },
    include: { ...withVersions.include, token: true },
  });
}

async function resolveSubjects(db: Db, person: Person, { version, liveVersion, draftId }: StoredEvaluation) {
  const resolve = ({ skillId, number }: StoredVersion) =>
    resolveSide(db, person, { skill: `${skillId}@${number}` });
  return {
    baseline: null,
    live: liveVersion && (await resolve(liveVersion)),
    candidate: await (version ? resolve(version) : resolveSide(db, person, { draft: draftId! })),
  } satisfies Record<Side, Subject | null>;
}

/** The requester may have lost a right, or a version may have been yanked. An unfinished edit of a draft doesn't matter. */
async function checkAccess(
  db: Db,
  evaluation: NonNullable<Awaited<ReturnType<typeof findRunning>>>,
): Promise<void> {
  await resolveSubjects(db, await loadRequester(db, evaluation), evaluation).catch((error: unknown) => {
    if (["forbidden", "not_found", "unavailable"].includes(asRefusal(error).code)) throw error;
  });
}

async function checkModel(db: Db, namespace: string): Promise<void> {
  const obstacle = await modelObstacle(db, namespace);
  if (obstacle) throw new Refusal("unavailable", obstacle);
}

/** A worker has its own settings. Answers from two models must not be mixed. */
async function recordModel(db: Db, { id, model }: StoredEvaluation, firstRound: number): Promise<void> {
  const { name } = readSettings().model!;
  if (name === model) return;
  if (firstRound > 0)
    throw new Refusal(
      "conflict",
      msg("evaluation_model_changed", "The chat model was changed. Start a new evaluation."),
    );
  await db.evaluation.updateMany({ where: { id }, data: { model: name } });
}
