// The four tools that an agent gets, however large the catalog. MCP and function calling both offer these.

import { z } from "zod";

import { getFile } from "@/lib/features/registry/catalog/get-file";
import { getSkill } from "@/lib/features/registry/catalog/get-skill";
import { routeRequest } from "@/lib/features/routing/route-request";
import { toCallerSchema } from "@/lib/features/routing/shared/function-definition";
import { getRun } from "@/lib/features/runs/get-run";
import { startRun } from "@/lib/features/runs/start-run";
import { Refusal } from "@/lib/platform/errors/errors";
import { issue } from "@/lib/platform/errors/zod-errors";
import { isObject, type JsonObject, jsonSize } from "@/lib/platform/json/json";
import { execute } from "@/lib/platform/kernel/execute";
import { msg } from "@/lib/platform/messages/message";
import { truncate } from "@/lib/platform/text/text";

import { paginateAnswer } from "../internal/paginate-answer";
import { toRunAnswer, WAIT_SECONDS, withUploadAdvice } from "../internal/run-answer";
import {
  adviseIfMissing,
  reason,
  resolveSkillReference,
  resolveSkillToRun,
  skill,
  taskId,
  userRequested,
  workspace,
} from "../internal/tool-arguments";
import { loadSkill } from "../load-skill";
import { defineTool, InputRefusal, parseIfJsonText } from "./define-tool";

const MAX_DESCRIPTION_LENGTH = 500;
const MAX_FILE_LIST_LENGTH = 2000;
const SNIPPETS_ALLOWED =
  "Where the instructions tell you to write code or run a command, you can do that on the server with run_snippet, which has this skill's files and packages.";

const offset = z.coerce.number().int().min(0).optional().describe("An incomplete answer's nextOffset");

const searchSkills = defineTool(
  {
    description:
      "Find the team's skill for a job. Use it first whenever the team may have a procedure, report or integration for what is asked. A score is the probability that the skill is the right one.",
    input: z.strictObject({
      request: z.string().describe("What the user wants, in their own words and language"),
      taskId,
    }),
    readOnly: true,
  },
  async (person, args) => {
    const { id, outcome, advice, candidates } = await execute(routeRequest, person, args);
    return {
      outcome,
      advice,
      routeId: id,
      candidates: candidates.map(({ skill, name, description, score, risk, runnable }) => ({
        skill,
        name,
        description: truncate(description, MAX_DESCRIPTION_LENGTH),
        score,
        risk,
        runnable,
      })),
    };
  },
);

const load = defineTool(
  {
    description:
      "Read a skill's instructions and input schema. Follow the instructions, or run it if it has a schema. With file, read one of its other files instead.",
    input: z.strictObject({
      skill,
      file: z.string().optional().describe("A path from its list of files"),
      offset,
      userRequested,
    }),
    readOnly: true,
  },
  async (person, { file, offset, userRequested, ...args }, { maxBytes, isMcp }) => {
    const { canRunSnippets, ...loaded } = await execute(loadSkill, person, {
      fileLinks: isMcp,
      skill: await resolveSkillReference(person, args.skill),
      userRequested,
      continued: Boolean(file) || Boolean(offset),
    });
    const { skill: id, version, files } = loaded;
    const part = {
      offset,
      maxBytes,
      nextCall: `load_skill again with skill ${id}@${version}, your other arguments`,
    };
    const snippets = isMcp && canRunSnippets && { snippets: SNIPPETS_ALLOWED };
    if (!file) return paginateAnswer({ ...loaded, ...snippets }, { ...part, field: "instructions" });
    const { path, size, text, warning } = await execute(getFile, person, {
      skill: id,
      version,
      path: file,
    }).catch(
      adviseIfMissing(
        msg("tool_skill_files", "The skill's files are: {files}", {
          files: truncate(files.join(", "), MAX_FILE_LIST_LENGTH),
        }),
      ),
    );
    if (text === null) return { path, size, text, notice: "It is not text, or is larger than 1 MiB." };
    return paginateAnswer({ path, size, text, ...(warning && { warning }) }, { ...part, field: "text" });
  },
);

const runSkill = defineTool(
  {
    description:
      "Run a skill in the team's sandbox, and get its result. A high-risk run answers at once with a url where a person approves it.",
    input: z.strictObject({
      skill,
      input: z
        .preprocess(
          parseIfJsonText,
          z
            .unknown()
            .refine(isObject, issue(msg("field_not_object", "Must be a set of named fields.")))
            .meta({ type: "object", additionalProperties: {} }),
        )
        .optional()
        .describe("Must match the skill's input schema"),
      dryRun: z.boolean().optional().describe("Only record what it would send or change"),
      routeId: z.string().optional().describe("From the search that found it"),
      reason,
      taskId,
      workspace,
      userRequested,
    }),
    readOnly: false,
  },
  async (person, { input = {}, userRequested, ...args }, client) => {
    const { maxBytes, isMcp } = client;
    const reference = await resolveSkillToRun(person, args.skill, userRequested);
    const request = { ...args, skill: reference, input: input as JsonObject, waitSeconds: WAIT_SECONDS };
    try {
      return await toRunAnswer(person, await execute(startRun, person, request), client);
    } catch (error) {
      if (!(error instanceof Refusal) || error.code !== "invalid_input") throw error;
      const { manifest } = await execute(getSkill, person, { skill: reference });
      const schema = toCallerSchema(manifest.inputSchema, isMcp);
      throw new InputRefusal(
        isMcp ? withUploadAdvice(error) : error,
        jsonSize(schema) <= maxBytes / 2 ? schema : "Too long to repeat. load_skill has it.",
      );
    }
  },
);

const readRun = defineTool(
  {
    description: "Get a run's status and result, as after it has waited for approval.",
    input: z.strictObject({
      id: z.string().describe("The run's id"),
      wait: z.boolean().optional().describe(`Wait up to ${WAIT_SECONDS} seconds for a person's decision`),
      artifact: z
        .string()
        .optional()
        .describe("List only the artifacts whose names start with this, to reach unlisted ones"),
      offset,
    }),
    readOnly: true,
  },
  async (person, { id, wait, artifact = "", offset }, client) => {
    const run = await execute(getRun, person, { id, waitSeconds: WAIT_SECONDS, throughApproval: wait });
    const artifacts = run.artifacts.filter(({ name }) => name.startsWith(artifact));
    return toRunAnswer(person, { ...run, artifacts }, client, offset);
  },
);

export const TOOLS = { search_skills: searchSkills, load_skill: load, run_skill: runSkill, get_run: readRun };
