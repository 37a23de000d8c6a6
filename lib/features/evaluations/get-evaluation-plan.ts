import { z } from "zod";

import { evaluationCase } from "@/lib/engine/evaluation/cases";
import { countCalls, sidesOf } from "@/lib/engine/evaluation/rounds";
import { asRefusal, Refusal } from "@/lib/platform/errors/errors";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { messageView } from "@/lib/platform/messages/message-view";
import { readSettings } from "@/lib/platform/settings/settings";

import { modelObstacle, NO_CASES, resolveSides } from "./internal/sides";
import { authorizeTarget, nameOfTarget, namesOneTarget, targetFields } from "./internal/target";
import { caseEditObstacle, loadCases } from "./internal/target-cases";

const planView = z.object({
  cases: z.array(evaluationCase.extend({ id: z.string().nullable(), mayEdit: z.boolean() })),
  problems: z.array(z.object({ file: z.string(), message: messageView })).describe("Cases that are left out"),
  mayAddCases: z.boolean(),
  model: z.string().nullable(),
  liveVersion: z.string().nullable().describe("The version that it would be compared with"),
  callsPerRepeat: z.object({ least: z.number(), most: z.number() }),
  scriptsRefused: messageView.nullable().describe("Why the candidate's scripts would not run"),
  obstacle: messageView.nullable().describe("Why the caller can't start it now"),
});
export type EvaluationPlan = z.output<typeof planView>;

export const getEvaluationPlan = defineQuery({
  name: "evaluations.getPlan",
  summary:
    "Get the cases that an evaluation would run, and how many model calls it would take. This calls no model.",
  route: "GET /evaluations/plan",
  permission: "runs.readOwn",
  input: z.object(targetFields).check(namesOneTarget),
  output: planView,
  target: nameOfTarget,
  async handle(input, context) {
    const { db, person } = context;
    const target = await authorizeTarget(db, context, input);
    const { all, fromFiles, added, problems } = await loadCases(db, target);
    const resolved = await resolveSides(db, person, target).catch(asRefusal);
    const [sides, refusal] = resolved instanceof Refusal ? [null, resolved.reason] : [resolved, null];
    const mayEdit = (isOfDraft: boolean) =>
      !caseEditObstacle(person, isOfDraft ? target : { namespace: target.namespace });
    return {
      cases: [
        ...fromFiles.map((each) => ({ ...each, id: null, mayEdit: false })),
        ...added.map((each) => ({ ...each.case, id: each.id, mayEdit: mayEdit(each.draftId !== null) })),
      ],
      problems,
      mayAddCases: mayEdit(true),
      model: readSettings().model?.name ?? null,
      liveVersion: sides?.live?.number ?? null,
      callsPerRepeat: countCalls({ cases: all, sides: sidesOf(Boolean(sides?.live)), repeats: 1 }),
      scriptsRefused: sides?.candidate.scripts.kind === "refused" ? sides.candidate.scripts.reason : null,
      obstacle: refusal ?? (await modelObstacle(db, target.namespace)) ?? (all.length > 0 ? null : NO_CASES),
    };
  },
});
