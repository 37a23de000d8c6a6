import { z } from "zod";

import { isRunnable } from "@/lib/engine/bundle/manifest/manifest";
import { SKILL_FOLDER } from "@/lib/engine/bundle/skill-path";
import { INSTRUCTIONS_FILE } from "@/lib/engine/bundle/upload/listing";
import { withCanariesFor } from "@/lib/features/registry/canaries/shared/canary-audience";
import { getSkill } from "@/lib/features/registry/catalog/get-skill";
import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { skillReference } from "@/lib/features/registry/shared/skill-id";
import { risk } from "@/lib/features/registry/shared/skill-view";
import { followsLive, liveObstacle, loadObstacle } from "@/lib/features/registry/shared/versions";
import { toCallerSchema } from "@/lib/features/routing/shared/function-definition";
import { runnerObstacle } from "@/lib/features/runs/shared/start-rule";
import { snippetObstacle } from "@/lib/features/runs/snippets/shared/snippet-rule";
import { execute } from "@/lib/platform/kernel/execute";
import { flag, jsonObjectView } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";

import { recordLoads } from "./internal/loads";
import { USER_REQUESTED, userOnlyObstacle, userOnlyRefusal } from "./internal/user-only";

const MAX_LISTED_FILES = 200;

export const loadSkill = defineMutation({
  name: "skills.load",
  summary: "Read what an agent needs in order to use a skill, and count that as a load.",
  route: "POST /skills/{skill}/load",
  permission: "skills.read",
  input: z.object({
    skill: skillReference,
    userRequested: flag.default(false).describe(USER_REQUESTED),
    continued: flag.default(false).describe("Part of a load that was counted already"),
    fileLinks: flag.default(false).describe("In the schema, ask for files as uploads and not in base64"),
  }),
  output: z.object({
    skill: z.string(),
    name: z.string(),
    version: z.string(),
    description: z.string(),
    risk,
    instructions: z.string(),
    inputSchema: jsonObjectView.nullable().describe("Null for a skill that only gives instructions"),
    returns: jsonObjectView.nullable(),
    files: z.array(z.string()).describe(`The first ${MAX_LISTED_FILES} of its other files`),
    notice: z.string().nullable(),
    canRunSnippets: z.boolean(),
  }),
  async prepare({ skill, userRequested }, { db, authorize, person }) {
    const requested = await authorize(unsafeFindVersion(db, skill));
    const obstacle = loadObstacle(requested) ?? liveObstacle(requested, skill.includes("@"));
    if (obstacle) throw obstacle;
    const [version = requested] =
      requested.canary && followsLive(skill) ? await withCanariesFor(db, person.id, [requested]) : [];
    const { id: versionId, skillId, number } = version;
    const userOnly =
      !userRequested &&
      (version.userOnly ? userOnlyRefusal(skillId) : await userOnlyObstacle(person, skillId));
    if (userOnly) throw userOnly;
    const canRunSnippets = !(runnerObstacle(person, version) ?? (await snippetObstacle(db, person, version)));
    return {
      versionId,
      needs: version.requires,
      canRunSnippets,
      skill: await execute(getSkill, person, { skill: `${skillId}@${number}` }),
    };
  },
  async handle({ continued, fileLinks }, { tx, person, prepared }) {
    const { versionId, needs, canRunSnippets, skill } = prepared;
    const { id, manifest, deprecated, replacement, unavailable } = skill;
    if (!continued)
      await recordLoads(tx, person, [
        { name: id, skillId: id, versionId, client: person.client, isReported: false },
      ]);
    const files = skill.cannotRead
      ? []
      : skill.files.map(({ path }) => path).filter((path) => !INSTRUCTIONS_FILE.test(path));
    const [placeholder] = SKILL_FOLDER.exec(skill.instructions) ?? [];
    const notices = [
      deprecated && `This skill is deprecated${replacement ? `. Use ${replacement.skill}` : ""}.`,
      unavailable && `This skill can't be run here right now. ${unavailable}`,
      needs.length > 0 &&
        `This skill needs ${needs.join(", ")}. Load each when the instructions call for it.`,
      placeholder &&
        `${placeholder} means this skill's folder. Such a path works as the file to load or the script to run.`,
    ];
    return {
      result: {
        ...skill,
        skill: id,
        inputSchema: isRunnable(manifest)
          ? (toCallerSchema(manifest.inputSchema, fileLinks) as typeof manifest.inputSchema)
          : null,
        returns: manifest.returns,
        canRunSnippets,
        files: files.slice(0, MAX_LISTED_FILES),
        notice: notices.filter(Boolean).join(" ") || null,
      },
      audit: null,
    };
  },
});
