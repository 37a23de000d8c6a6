import { z } from "zod";

import { skillId, versionNumber } from "@/lib/features/registry/shared/skill-id";
import { text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { LIMITS } from "@/lib/platform/limits";

import { findHeldVersions, holdingsReport, recordHoldings } from "../shared/holdings";
import { chooseVersions, chooseReplacements } from "./internal/choose-versions";
import { describeCopies, describeVersions, installPlan } from "./internal/install-plan";
import { resolveNames } from "./internal/resolve-names";

export const planInstalls = defineMutation({
  name: "installs.plan",
  summary:
    "Report what you have installed in one place, and get the versions that belong there and the copies that are recalled.",
  route: "POST /installs/{place}/plan",
  permission: "signedIn",
  tokenScope: "read",
  input: holdingsReport.extend({
    locked: z
      .array(z.object({ skill: skillId, version: versionNumber, digest: text(100) }))
      .max(LIMITS.installedSkills)
      .default([])
      .describe("Versions to check for a recall, which a lockfile lists but the place doesn't hold"),
    wanted: z
      .array(text(600))
      .max(LIMITS.installedSkills)
      .default([])
      .describe("Skills by ID or name, each with an optional @version or @label"),
    collections: z.array(text(200)).max(LIMITS.pageSize).default([]),
    required: z.boolean().default(false).describe("Add the collections that are required for your groups"),
  }),
  output: installPlan,
  prepare: ({ wanted }, { person }) => resolveNames(person, wanted),
  async handle(input, { tx, person, prepared: named }) {
    const held = await recordHoldings(tx, person, input);
    const known = [...held, ...(await findHeldVersions(tx, person, input.locked))].filter((each) => !!each);
    const references = named.flatMap(({ reference }) => reference ?? []);
    const { skills, leftOut, collections } = await chooseVersions(tx, person, references, input);
    const result = {
      wanted: named.map(({ reference, problem }) => ({ skill: reference?.split("@")[0] ?? null, problem })),
      collections,
      skills: await describeVersions(tx, person, skills),
      leftOut: leftOut.map(({ skillId, reason }) => ({ skill: skillId, reason })),
      copies: describeCopies(known),
      replacements: await describeVersions(tx, person, await chooseReplacements(tx, person, known)),
    };
    return { result, audit: null };
  },
});
