import { z } from "zod";

import { type Db, takeLock } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { newId } from "@/lib/platform/ids";
import type { Person } from "@/lib/platform/kernel/actor";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";

import { modelObstacle, NO_CASES, resolveSides } from "./internal/sides";
import { withVersions } from "./internal/stored-evaluation";
import { authorizeTarget, findTarget, nameOfTarget, namesOneTarget, targetFields } from "./internal/target";
import { loadCases } from "./internal/target-cases";
import { evaluationView, viewEvaluations } from "./shared/evaluation-view";
import { checkInputSizes } from "./shared/input-files";
import { DEFAULT_REPEATS } from "./shared/statistics";

export const startEvaluation = defineMutation({
  name: "evaluations.start",
  summary:
    "Run the cases of a version or a draft with it, with the live version and with no skill. This calls the model.",
  route: "POST /evaluations",
  permission: "runs.start",
  input: z
    .object({
      ...targetFields,
      repeats: z.int().min(1).max(LIMITS.evaluationRepeats).default(DEFAULT_REPEATS),
    })
    .check(namesOneTarget),
  output: evaluationView,
  target: nameOfTarget,
  async prepare(input, context) {
    const { db, person } = context;
    const target = await authorizeTarget(db, context, input);
    const { candidate, live } = await resolveSides(db, person, target);
    const { all: cases } = await loadCases(db, target);
    const obstacle = (await modelObstacle(db, target.namespace)) ?? (cases.length > 0 ? null : NO_CASES);
    if (obstacle) throw new Refusal("unavailable", obstacle);
    checkInputSizes(cases, candidate.files);
    return { cases, digest: target.digest, liveVersionId: live?.versionId };
  },
  async handle(input, { tx, authorize, person, prepared: { cases, digest, liveVersionId } }) {
    // Publishing a draft takes this lock too, so it can't miss the new evaluation.
    if (input.draft) await takeLock(tx, `draft ${input.draft}`);
    const target = await authorize(findTarget(tx, person, input));
    if (target.digest !== digest)
      throw new Refusal(
        "conflict",
        msg("evaluation_files_changed", "The files have just changed. Try again."),
      );
    const subject = { draftId: target.draft?.id ?? null, versionId: target.version?.id ?? null };
    await checkRunning(tx, person, subject);
    const evaluation = await tx.evaluation.create({
      data: {
        id: newId("eval"),
        namespace: target.namespace,
        ...subject,
        digest,
        liveVersionId,
        cases: JSON.stringify(cases),
        repeats: input.repeats,
        model: readSettings().model!.name,
        requesterId: person.id,
        tokenId: person.token?.id,
        client: person.client,
      },
      ...withVersions,
    });
    const [result] = await viewEvaluations(tx, person, target, [evaluation]);
    return { result: result!, audit: { after: { id: evaluation.id, digest, answers: result!.total } } };
  },
});

async function checkRunning(
  tx: Db,
  person: Person,
  subject: { draftId: string | null; versionId: string | null },
) {
  await takeLock(tx, `evaluations by ${person.id}`, `evaluations of ${subject.draftId ?? subject.versionId}`);
  if (await tx.evaluation.count({ where: { ...subject, status: "running" } }))
    throw new Refusal(
      "conflict",
      msg(
        "evaluation_already_running",
        "An evaluation is already running. Wait for it to finish, or cancel it.",
      ),
    );
  const max = LIMITS.runningEvaluations;
  if ((await tx.evaluation.count({ where: { requesterId: person.id, status: "running" } })) >= max)
    throw new Refusal(
      "rate_limited",
      msg("evaluations_too_many", "You can run at most {max} evaluations at once. Wait for one to finish.", {
        max,
      }),
    );
}
