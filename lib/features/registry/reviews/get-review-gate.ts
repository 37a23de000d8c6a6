import { z } from "zod";

import { describeGate, gateView } from "@/lib/platform/kernel/gate";
import { defineQuery } from "@/lib/platform/kernel/operation";

import { reviewObstacle } from "../internal/review-rule";
import { unsafeFindVersion } from "../shared/find-version";
import { skillReference } from "../shared/skill-id";

export const getReviewGate = defineQuery({
  name: "reviews.getGate",
  summary: "List who can review a version.",
  route: "GET /skills/{skill}/review-gate",
  permission: "skills.read",
  input: z.object({ skill: skillReference }),
  output: gateView,
  async handle({ skill }, { db, authorize, person }) {
    const version = await authorize(unsafeFindVersion(db, skill));
    const scope = { permission: "versions.review", namespace: version.namespace } as const;
    return describeGate(db, person, scope, (reviewer) => reviewObstacle(reviewer, version));
  },
});
