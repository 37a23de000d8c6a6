import { z } from "zod";

import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { skillReference } from "@/lib/features/registry/shared/skill-id";
import { defineQuery } from "@/lib/platform/kernel/operation";

import { testsView, viewTests } from "../shared/tests-view";

export const getTests = defineQuery({
  name: "tests.get",
  summary: "Get the results of a version's test cases on this server.",
  route: "GET /skills/{skill}/tests",
  permission: "skills.read",
  input: z.object({ skill: skillReference }),
  output: testsView,
  handle: async ({ skill }, { db, authorize, person }) =>
    viewTests(db, await authorize(unsafeFindVersion(db, skill)), person),
});
