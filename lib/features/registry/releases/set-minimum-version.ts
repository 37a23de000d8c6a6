import { z } from "zod";

import { Refusal } from "@/lib/platform/errors/errors";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { findCanary } from "../canaries/shared/canary-lifecycle";
import { deleteTaskPins, findLiveNumber } from "../internal/current-version";
import { actorName, notifyOfChange } from "../internal/notify-of-change";
import { lockAndFindVersion } from "../shared/find-version";
import { skillId, versionNumber } from "../shared/skill-id";
import { isBelowMinimum } from "../shared/versions";

export const setMinimumVersion = defineMutation({
  name: "skills.setMinimum",
  summary: "Set the minimum version that can be run or installed. Null removes the minimum.",
  route: "PUT /skills/{skill}/minimum-version",
  permission: "skills.publish",
  input: z.object({ skill: skillId, version: versionNumber.nullable() }),
  output: z.object({ minimumVersion: z.string().nullable() }),
  async handle({ skill: id, version: asked }, { tx, authorize, actor }) {
    const { skill, number } = await authorize(
      lockAndFindVersion(tx, id, asked),
      asked ? `${id}@${asked}` : id,
    );
    const after = { minimumVersion: asked && number };
    const inUse = [await findLiveNumber(tx, id), (await findCanary(tx, id))?.version.number];
    const tooOld = inUse.find((other) => other && isBelowMinimum(other, after));
    if (tooOld)
      throw new Refusal(
        "conflict",
        msg(
          "minimum_above_release",
          "{released} is released and would be below the minimum. Release {minimum} or a newer version first.",
          { released: tooOld, minimum: number },
        ),
      );

    await tx.skill.update({ where: { id }, data: after });
    await deleteTaskPins(tx, id, (other) => isBelowMinimum(other, after));
    if (asked && number !== skill.minimumVersion)
      await notifyOfChange(tx, actor, skill, {
        title: msg("minimum_version_set_by", "{actor} set the minimum version of {skill} to {version}", {
          actor: actorName(actor),
          skill: id,
          version: number,
        }),
      });
    return { result: after, audit: { before: { minimumVersion: skill.minimumVersion }, after } };
  },
});
