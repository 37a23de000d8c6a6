import { notify } from "@/lib/features/notifications/shared/notify";
import { defineJob } from "@/lib/platform/jobs/job";
import { msg, phrase } from "@/lib/platform/messages/message";
import { withoutWording, writeMessage } from "@/lib/platform/messages/stored";

import { ownersOf } from "../../shared/owners";
import { skillPageUrl } from "../../shared/skill-page";
import { compareCanary, explainWorseCanary } from "../internal/canary-metrics";

/** Notifies once for each canary. A person decides whether to roll back. */
export const flagCanaries = defineJob({
  name: "canaries.flag",
  summary: phrase("Notify a skill's owners when its canary performs clearly worse than the live version."),
  async due(db) {
    const unflagged = await db.canary.findMany({
      where: { flag: null },
      include: { skill: true, version: { select: { number: true } } },
    });
    return unflagged.map(({ skill, version, ...row }) => ({ id: skill.id, skill, version, row }));
  },
  async handle({ skill, version, row }, { tx }) {
    const { canary, live } = await compareCanary(tx, row, skill.currentVersionId!);
    const flag = explainWorseCanary(canary, live);
    if (!flag) return;
    const { count } = await tx.canary.updateMany({ where: row, data: { flag: writeMessage(flag) } });
    if (count === 0) return;
    const target = `${skill.id}@${version.number}`;
    await notify(tx, await ownersOf(tx, skill), {
      kind: "success_fell",
      namespace: skill.namespace,
      title: msg("canary_worse", "Canary {version} is performing worse than the live version", {
        version: target,
      }),
      body: flag,
      link: skillPageUrl(skill.id, "versions"),
    });
    return {
      audit: {
        action: "canaries.flag",
        target,
        skill: skill.id,
        namespace: skill.namespace,
        after: { flag: withoutWording(flag) },
      },
    };
  },
});
