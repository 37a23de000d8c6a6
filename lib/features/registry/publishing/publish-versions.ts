import { z } from "zod";

import { neighbourView } from "@/lib/features/routing/shared/neighbours";
import { asRefusal, Refusal } from "@/lib/platform/errors/errors";
import type { AuditFacts } from "@/lib/platform/kernel/audit";
import { namespaceName } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg, sentences } from "@/lib/platform/messages/message";
import { messageView } from "@/lib/platform/messages/message-view";
import { storedMessage } from "@/lib/platform/messages/stored";

import { publishedView } from "../shared/skill-view";
import { lockSkills } from "../shared/versions";
import { planVersion, type VersionPlan } from "./internal/plan-version";
import { type Publication, type PublishContext, withVersions } from "./internal/publication";
import { storePlans } from "./internal/store-plans";
import { notifyReviewers } from "./shared/notify-reviewers";

export const uploadResult = z.union([
  publishedView.extend({ neighbours: z.array(neighbourView).optional() }),
  z.object({ path: z.string(), error: messageView, note: messageView.optional() }),
]);

export type UploadResult = z.output<typeof uploadResult>;

/** A result that is not yet worded, so that notes can be added to it and a source can store it. */
export const storedUploadResult = z.union([
  publishedView.extend({ note: storedMessage.optional() }),
  z.object({ path: z.string(), error: storedMessage, note: storedMessage.optional() }),
]);
export type StoredUploadResult = z.output<typeof storedUploadResult>;

/** A skill in an upload, with its path. A skill that was already refused is included, so that the refusal is audited. */
export type PublishCandidate = { path: string } & (Publication | { refusal: Refusal });

export const publishVersions = defineMutation({
  name: "versions.publish",
  summary:
    "Store several skills' files as new versions, no two of one skill. Each is accepted or refused separately.",
  permission: "skills.publish",
  input: z.object({ namespace: namespaceName, candidates: z.custom<PublishCandidate[]>(Array.isArray) }),
  output: z.array(storedUploadResult),
  target: (input) => input.namespace,
  async handle({ namespace: name, candidates }, { tx, actor, authorize }) {
    const found = await tx.namespace.findUnique({ where: { name } });
    const namespace = await authorize(
      found && { ...found, namespace: name },
      msg("namespace_not_found", "The namespace {namespace} was not found.", { namespace: name }),
    );
    const outcomes = await planAndStore(candidates, {
      tx,
      namespace,
      publisher: actor.kind === "person" ? actor : null,
    });
    return {
      result: outcomes.map((outcome, index) =>
        outcome instanceof Refusal
          ? { path: candidates[index]!.path, error: outcome.reason }
          : toPublishedView(outcome),
      ),
      audit: outcomes.flatMap((outcome, index) => {
        if (!(outcome instanceof Refusal)) return auditFactsOf(outcome) ?? [];
        const candidate = candidates[index]!;
        const skill = "bundle" in candidate ? `${name}/${candidate.bundle.slug}` : undefined;
        return {
          target: skill ?? `${name}/${candidate.path.replaceAll("\0", "")}`,
          skill,
          refusal: outcome.code,
        };
      }),
    };
  },
});

/** All refusals come from planning, before any write, so a refused skill leaves nothing behind and blocks no other. */
export async function planAndStore(
  candidates: PublishCandidate[],
  context: PublishContext,
): Promise<(VersionPlan | Refusal)[]> {
  const idOf = ({ bundle }: Publication) => `${context.namespace.name}/${bundle.slug}`;
  const ids = candidates.filter((candidate) => "bundle" in candidate).map(idOf);
  await lockSkills(context.tx, ids);
  const skills = await context.tx.skill.findMany({ where: { id: { in: ids } }, ...withVersions });
  const existing = new Map(skills.map((skill) => [skill.id, skill]));

  const outcomes: (VersionPlan | Refusal)[] = [];
  for (const candidate of candidates) {
    if ("refusal" in candidate) outcomes.push(candidate.refusal);
    else outcomes.push(await planVersion(candidate, existing.get(idOf(candidate)), context).catch(asRefusal));
  }
  const plans = outcomes.flatMap((outcome) => (outcome instanceof Refusal ? [] : [outcome]));
  await storePlans(plans, context);
  await notifyReviewers(plans, context);
  return outcomes;
}

export function toPublishedView({
  skill,
  bundle,
  number,
  status,
  notes,
}: VersionPlan): z.input<typeof publishedView> {
  return {
    skill: skill.id,
    name: bundle.name,
    version: number,
    status,
    ...(notes.length > 0 && { note: sentences(notes[0]!, ...notes.slice(1)) }),
  };
}

export function auditFactsOf(plan: VersionPlan): Partial<AuditFacts> | null {
  const { skill, bundle, number, status, commit, sync, isMoved } = plan;
  if (status === "unchanged" && !isMoved) return null;
  return {
    target: `${skill.id}@${number}`,
    skill: skill.id,
    after: {
      status,
      risk: bundle.risk,
      digest: bundle.digest,
      ...(commit && { commit }),
      ...(sync && { source: sync.sourceId, folder: sync.path }),
    },
  };
}
