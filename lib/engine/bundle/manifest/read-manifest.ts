import { z } from "zod";

import { templateProblem, stringsIn } from "@/lib/engine/templates/template";
import { issue, REQUIRED } from "@/lib/platform/errors/zod-errors";
import { isNumeric } from "@/lib/platform/json/exact-number";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json/json";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { invalidSkill } from "../invalid-skill";
import { schemaProblem } from "../schema/schema";
import { findCommands, launcherPathOf } from "./commands";
import { defaultEntrypoint, languageOf, parseEntrypoint } from "./executor";
import {
  checkedBy,
  flag,
  listOf,
  NOT_NAMED_FIELDS,
  numeric,
  parseOrRefuse,
  section,
  strictSection,
  text,
} from "./field-types";
import { findScripts } from "./find-scripts";
import { toHostEntry } from "./hosts";
import type { Manifest } from "./manifest";
import { keyParametersByName, toInputSchema } from "./parameters";
import { isChain, readChain } from "./read-chain";
import { grantedCapabilities, RISKS } from "./risk";
import { SCRIPT_LIMITS, scriptInputSchema } from "./scripts";

export const PROMPT_FILE = /^prompt(_tpl|_template)?\.(md|txt)$/i;

const template = z
  .union([z.string(), z.custom(isNumeric), z.boolean()], issue(msg("template_not_text", "Must be text.")))
  .transform(String)
  .superRefine(checkedBy(templateProblem));
const object = z.custom<JsonObject>(isObject, NOT_NAMED_FIELDS);
const schema = object.superRefine(checkedBy(schemaProblem)).optional();
const words = listOf(/[,，、\s]/);

const hosts = words.transform((written, context) =>
  written.map((entry) => {
    const host = toHostEntry(entry);
    if (!host)
      context.addIssue(
        issue(
          msg(
            "manifest_host_invalid",
            "{entry} is not a valid host. Use a form such as api.example.com, api.example.com:8443 or *.example.com.",
            { entry: JSON.stringify(entry) },
          ),
        ),
      );
    return host ?? z.NEVER;
  }),
);

const RUN_FIELDS = {
  parameters: z
    .preprocess(keyParametersByName, object)
    .transform(toInputSchema)
    .superRefine(checkedBy(schemaProblem))
    .optional(),
  input_schema: schema,
  returns: schema,
  // MCP's names for the two schemas, in lower case like all field names.
  inputschema: schema,
  outputschema: schema,
  risk: z.preprocess((value) => String(value).toLowerCase(), z.enum(RISKS)).default("low"),
  permissions: section({ allow: words, deny: words, hosts, connections: words, secrets: words }, "allow"),
  approval: section({
    summary: template.optional(),
    expires_in_seconds: numeric(z.int().positive().max(LIMITS.approvalSeconds)).default(3600),
    sample_answers: z
      .array(
        strictSection({
          call: text.refine(
            (call) => /^\w+\s+\S/.test(call),
            issue(
              msg(
                "sample_call_invalid",
                "Must be the start of a request or statement, such as POST /tickets.",
              ),
            ),
          ),
          status: numeric(z.int().min(200).max(299)).default(200),
          answer: z.custom<Json>((answer) => answer !== undefined, issue(REQUIRED)),
        }),
      )
      .default([]),
  }),
  fallback: section({ message: text.optional(), cache: flag, skill: text.optional() }, "message"),
  model: section(
    {
      name: text.optional(),
      temperature: numeric(z.number().min(0).max(2)).optional(),
      max_tokens: numeric(z.int().positive()).optional(),
    },
    "name",
  ),
  environment_requirements: section({ programs: words, python: text.optional() }, "programs"),
  executor: section(
    {
      entrypoint: text.optional(),
      args: z.array(template).default([]),
      stdin: template.optional(),
      timeout_seconds: numeric(z.number().positive().max(LIMITS.runSeconds)).optional(),
      memory_mb: numeric(z.int().min(64).max(LIMITS.runMemoryMb)).optional(),
      concurrency: numeric(z.int().positive().max(1000)).optional(),
      allow_retry: flag,
      retry_on_empty: flag,
      retry_input: object
        .superRefine(checkedBy((changes) => stringsIn(changes).map(templateProblem).find(Boolean) ?? null))
        .optional(),
    },
    "entrypoint",
  ),
};
const runFields = section(RUN_FIELDS);

export const RUN_FIELD_NAMES = Object.keys(RUN_FIELDS);
export const SECTION_FIELDS = (
  ["permissions", "executor", "model", "environment_requirements", "fallback", "approval"] as const
).map((name) => [name, Object.keys(RUN_FIELDS[name].out.shape)] as const);

/** These apply to the skills that the steps run. A chain would ignore them, which would mislead its author. */
const NOT_FOR_CHAINS = ["executor", "permissions", "fallback", "model", "environment_requirements"];

export function readManifest(fields: JsonObject, file: string, files: { path: string; bytes: Uint8Array }[]) {
  const hasSteps = isChain(fields);
  const misplaced = hasSteps && NOT_FOR_CHAINS.find((name) => Object.keys(fields[name] ?? {}).length > 0);
  if (misplaced)
    throw invalidSkill(
      msg(
        "chain_field_misplaced",
        "{file} has both steps and {field}. A chain can't have {field}, so set it in each step's skill.",
        { file, field: misplaced },
      ),
    );
  // A chain runs none of its own files.
  const ownFiles = hasSteps ? [] : files;
  const paths = ownFiles.map(({ path }) => path);
  const {
    parameters,
    inputschema,
    input_schema = inputschema,
    outputschema,
    returns = outputschema,
    risk,
    permissions,
    approval,
    fallback,
    executor,
    model,
    environment_requirements: environment,
  } = parseOrRefuse(runFields, fields, file);
  if (parameters && input_schema) {
    throw invalidSkill(
      msg("manifest_two_schemas", "{file} has both parameters and input_schema. Keep only one.", { file }),
    );
  }
  // With no manifest, an executor.py is a script like any other.
  const entrypoint = executor.entrypoint ?? (file ? defaultEntrypoint(paths) : undefined);
  const prompt = (file && !entrypoint && paths.find((path) => PROMPT_FILE.test(path))) || null;
  const { allow, deny, ...reach } = permissions;
  const plainFiles = entrypoint || prompt || parameters || input_schema ? [] : ownFiles;
  const scripts = findScripts(plainFiles);
  const commands = findCommands(plainFiles, scripts, grantedCapabilities(["process.spawn"], deny).length > 0);
  const firstScript = scripts[0] ?? commands.map(launcherPathOf)[0];
  const entry = entrypoint
    ? parseEntrypoint(entrypoint)
    : firstScript
      ? { file: firstScript, function: null }
      : null;
  if (entry && !firstScript && !paths.includes(entry.file)) {
    throw invalidSkill(
      msg("entrypoint_not_found", '{file}: executor.entrypoint: The skill has no file "{entrypoint}".', {
        file,
        entrypoint: entry.file,
      }),
    );
  }

  if (entry?.function && languageOf(entry.file) === "shell") {
    throw invalidSkill(
      msg(
        "entrypoint_shell_function",
        '{file}: executor.entrypoint: A shell script always runs from the start. Remove ":{name}".',
        { file, name: entry.function },
      ),
    );
  }

  // Shell scripts nearly always start programs, and a skill with no entrypoint may have no manifest to ask in.
  const startsPrograms =
    firstScript || environment.programs.length > 0 || (entry && languageOf(entry.file) === "shell");
  const implied = prompt ? ["llm.chat"] : startsPrograms ? ["process.spawn"] : [];
  const inputSchema =
    parameters ?? input_schema ?? (firstScript ? scriptInputSchema(scripts, commands) : { type: "object" });
  const limits = firstScript ? SCRIPT_LIMITS : { timeoutSeconds: 30, memoryMb: 512 };
  const manifest: Omit<Manifest, "describedInputs" | "needs"> = {
    inputSchema,
    chain: hasSteps ? readChain(fields, inputSchema, file) : null,
    returns: returns ?? null,
    grants: { capabilities: grantedCapabilities([...allow, ...implied], deny), ...reach },
    approval: {
      summary: approval.summary ?? null,
      expiresInSeconds: approval.expires_in_seconds,
      sampleAnswers: approval.sample_answers,
    },
    executor: entry && {
      ...entry,
      args: executor.args,
      stdin: executor.stdin ?? null,
      timeoutSeconds: executor.timeout_seconds ?? limits.timeoutSeconds,
      memoryMb: executor.memory_mb ?? limits.memoryMb,
    },
    scripts,
    commands,
    retry: executor.allow_retry
      ? { onEmpty: executor.retry_on_empty, input: executor.retry_input ?? null }
      : null,
    fallback: { skill: fallback.skill ?? null, cache: fallback.cache, message: fallback.message ?? null },
    // A model often takes longer than code does.
    prompt: prompt ? { file: prompt, timeoutSeconds: executor.timeout_seconds ?? 120 } : null,
    model: {
      name: model.name || null,
      temperature: model.temperature ?? null,
      maxTokens: model.max_tokens ?? null,
    },
    concurrency: executor.concurrency ?? null,
  };
  return { manifest, environment, statedRisk: risk };
}
