// MCP offers the four common tools and feedback, and two more to those who can use them.

import { z } from "zod";

import { SNIPPET_LANGUAGES } from "@/lib/engine/bundle/manifest/snippet";
import { giveFeedback } from "@/lib/features/feedback/give-feedback";
import { LINKED_FILE } from "@/lib/features/routing/shared/function-definition";
import { createUploadLinks } from "@/lib/features/runs/file-links/create-upload-links";
import { isFolderName } from "@/lib/features/runs/file-links/shared/uploaded-folders";
import { startSnippet } from "@/lib/features/runs/snippets/start-snippet";
import { database } from "@/lib/platform/database/database";
import { asRefusal } from "@/lib/platform/errors/errors";
import type { JsonObject } from "@/lib/platform/json/json";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { formatBytes, LIMITS } from "@/lib/platform/limits";

import { toRunAnswer, WAIT_SECONDS, withUploadAdvice } from "../internal/run-answer";
import {
  reason,
  resolveSkillReference,
  resolveSkillToRun,
  skill,
  taskId,
  userRequested,
  workspace,
} from "../internal/tool-arguments";
import { defineTool, parseIfJsonText, type Tool } from "./define-tool";
import { TOOLS } from "./tools";

const HOW_TO_UPLOAD = `Run each command in your shell, with PATH replaced by the path of the file or folder. It prints {name, size, sha256}: pass that object as the file to a run within ${LIMITS.keptUploadMinutes} minutes. A link takes one file or folder of up to ${formatBytes(LIMITS.runInputFileBytes)}, works once, and expires in ${LIMITS.fileLinkMinutes} minutes. It needs no token, so keep it private.`;

const uploadFiles = defineTool(
  {
    description:
      "Get a curl command for each local file or folder that a run needs as input. Always send files this way, and never put their bytes in a tool call.",
    input: z.strictObject({
      names: z
        .preprocess(parseIfJsonText, z.array(z.string()))
        .describe(
          "Each file's name in the run's working folder, such as report.pdf or data/2024.csv. End a folder's name with a slash, as in unpacked/",
        ),
    }),
    readOnly: false,
  },
  async (person, { names }) => {
    const { links, expiresAt } = await execute(createUploadLinks, person, { names });
    return {
      uploads: links.map(({ name, url }) => ({
        name,
        url,
        command: isFolderName(name)
          ? `tar -czf - -C PATH . | curl -gsS -T - ${url}`
          : `curl -gsS -T PATH ${url}`,
      })),
      expiresAt: expiresAt.toISOString(),
      next: HOW_TO_UPLOAD,
    };
  },
);

const runSnippet = defineTool(
  {
    description:
      "Run your own code in the team's sandbox, with a skill's files and packages. Use it when a skill's instructions tell you to write code or run a command, and load_skill's answer has `snippets`. To run the skill itself, use run_skill. The code can import the skill's modules and well-known packages, and start installed document tools such as LibreOffice. It has no network and no secrets. What it prints is the result, and the files that it writes in its working folder come back as artifacts.",
    input: z.strictObject({
      skill,
      language: z.enum(SNIPPET_LANGUAGES).optional().describe("python if left out"),
      code: z.string().describe("A whole script"),
      files: z
        .preprocess(parseIfJsonText, z.array(z.unknown().meta({ anyOf: [LINKED_FILE, { type: "string" }] })))
        .optional()
        .describe("Put in its working folder: uploads, artifacts, or the names of this task's artifacts"),
      reason,
      taskId,
      workspace,
      userRequested,
    }),
    readOnly: false,
  },
  async (person, { userRequested, files, ...args }, client) => {
    const run = await execute(startSnippet, person, {
      ...args,
      skill: await resolveSkillToRun(person, args.skill, userRequested),
      files: files as JsonObject[] | undefined,
      waitSeconds: WAIT_SECONDS,
    }).catch((error: unknown) => {
      throw withUploadAdvice(asRefusal(error));
    });
    return toRunAnswer(person, run, client);
  },
);

const sendFeedback = defineTool(
  {
    description:
      "Tell a skill's owners whether it helped, once the job is done or the user says so. A later answer replaces this one.",
    input: z.strictObject({
      skill,
      helpful: z.boolean(),
      comment: z.string().optional().describe("Briefly, what worked or what was wrong. No private data."),
    }),
    readOnly: false,
  },
  async (person, args) => {
    const [id = "", version] = (await resolveSkillReference(person, args.skill)).split("@");
    return execute(giveFeedback, person, { ...args, skill: id, version });
  },
);

const READERS_TOOLS = { ...TOOLS, give_feedback: sendFeedback };

export const MCP_TOOLS = new Map<string, Tool>(
  Object.entries({ ...READERS_TOOLS, upload_files: uploadFiles, run_snippet: runSnippet }),
);

/** The names of the tools to list. This only spares a model a refusal: each operation checks for itself. */
export async function listMcpTools(person: Person): Promise<string[]> {
  const namespaces = namespacesWhere(person, "runs.start");
  if (namespaces.length === 0) return Object.keys(READERS_TOOLS);
  const allowing = await database().namespace.count({
    where: { name: { in: namespaces }, allowSnippets: true },
  });
  return [...MCP_TOOLS.keys()].filter((name) => name !== "run_snippet" || allowing > 0);
}
