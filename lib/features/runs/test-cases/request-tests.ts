import { z } from "zod";

import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { skillReference } from "@/lib/features/registry/shared/skill-id";
import { databaseNow } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { runnerObstacle, versionObstacle } from "../shared/start-rule";
import { testsView, viewTests } from "../shared/tests-view";

export const requestTests = defineMutation({
  name: "tests.request",
  summary: "Run a version's test cases again, as dry runs.",
  route: "POST /skills/{skill}/tests",
  permission: "skills.publish",
  input: z.object({ skill: skillReference }),
  output: testsView,
  async handle({ skill }, { tx, authorize, person }) {
    const version = await authorize(unsafeFindVersion(tx, skill));
    const obstacle = runnerObstacle(person, version) ?? versionObstacle(version);
    if (obstacle) throw obstacle;
    const { count } = await tx.versionTest.updateMany({
      where: { versionId: version.id },
      data: { dueAt: await databaseNow(tx), outcome: null },
    });
    if (count === 0)
      throw new Refusal("conflict", msg("tests_missing", "{skill} has no test cases in tests/.", { skill }));
    return {
      result: await viewTests(tx, version, person),
      audit: { target: `${version.skillId}@${version.number}` },
    };
  },
});
