import semver from "semver";
import { z } from "zod";

import { describeFields, Refusal } from "@/lib/base/errors";
import { isObject, type JsonObject } from "@/lib/base/json";
import { LIMITS } from "@/lib/base/limits";
import { templateProblem } from "@/lib/base/template";
import { fieldErrors, plainMessages } from "@/lib/base/zod-errors";

import { defaultEntrypoint, type Executor, parseEntrypoint } from "./executor";
import { toInputSchema } from "./parameters";
import { grantedCapabilities, type Grants, RISKS } from "./risk";
import { schemaProblem } from "./schema";

/** How a version runs, with every default filled in. The author's own file is kept as it was. */
export interface Manifest {
  inputSchema: JsonObject;
  returns: JsonObject | null;
  grants: Grants;
  approval: { summary: string | null; expiresInSeconds: number };
  /** Null for a skill that only gives instructions. */
  executor: Executor | null;
}

const text = z
  .preprocess((value) => (typeof value === "number" ? String(value) : value), z.string().trim())
  .refine((value) => !/[\0\p{Cs}]/u.test(value), "has a character that is not text");

const list = (separator: RegExp) =>
  z
    .preprocess((value) => (typeof value === "string" ? value.split(separator) : value), z.array(text))
    .transform((items) => [...new Set(items.filter(Boolean))])
    .default([]);
const words = list(/[,，、]/);

const checkedBy =
  <Value>(findProblem: (value: Value) => string | null) =>
  (value: Value, context: z.RefinementCtx) => {
    const problem = findProblem(value);
    if (problem) context.addIssue(problem);
  };
const template = z.coerce.string().superRefine(checkedBy(templateProblem));
const object = z.custom<JsonObject>(isObject, "must be a set of named fields");

/** A field that is there but empty, such as `tags:`, counts as left out. */
const section = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.preprocess(
    (value = {}) =>
      isObject(value) ? Object.fromEntries(Object.entries(value).filter(([, v]) => v !== null)) : value,
    z.object(shape),
  );

const version = text.transform((stated, context) => {
  const short = /^v?(\d{1,15})(?:\.(\d{1,15}))?(?:\.(\d{1,15}))?$/i.exec(stated);
  const number = short ? [1, 2, 3].map((part) => Number(short[part] ?? 0)).join(".") : semver.valid(stated);
  if (number === null) context.addIssue(`"${stated}" is not a version number such as 1.2.0`);
  return number ?? z.NEVER;
});

/** What the frontmatter and the manifest may both say. */
const identityFields = section({
  name: text.optional(),
  description: text.optional(),
  version: version.optional(),
  tags: words.refine((tags) => tags.every((tag) => tag.length <= 100), "a tag may have 100 characters"),
  triggers: list(/\n/),
});

const runFields = section({
  parameters: object.transform(toInputSchema).superRefine(checkedBy(schemaProblem)).optional(),
  input_schema: object.superRefine(checkedBy(schemaProblem)).optional(),
  returns: object.superRefine(checkedBy(schemaProblem)).optional(),
  risk: z.preprocess((value) => String(value).toLowerCase(), z.enum(RISKS)).default("low"),
  permissions: section({ allow: words, deny: words, hosts: words, connections: words, secrets: words }),
  approval: section({
    summary: template.optional(),
    expires_in_seconds: z.int().positive().max(LIMITS.approvalSeconds).default(3600),
  }),
  executor: section({
    entrypoint: text.optional(),
    args: z.array(template).default([]),
    stdin: template.optional(),
    timeout_seconds: z.number().positive().max(LIMITS.runSeconds).default(30),
    memory_mb: z.int().min(64).max(LIMITS.runMemoryMb).default(512),
  }),
});

function parse<Schema extends z.ZodType>(schema: Schema, fields: JsonObject, file: string): z.output<Schema> {
  const parsed = schema.safeParse(fields, { error: plainMessages });
  if (parsed.success) return parsed.data;
  throw new Refusal("invalid_skill", `${file}: ${describeFields(fieldErrors(parsed.error))}.`);
}

export function readIdentity(fields: JsonObject, file: string): z.output<typeof identityFields> {
  // The Agent Skills format has no version or tags of its own, so authors put them under `metadata`.
  const { version = null, tags = null } = isObject(fields.metadata) ? fields.metadata : {};
  return parse(identityFields, { version, tags, ...fields }, file);
}

export function readManifest(fields: JsonObject, file: string, paths: string[]) {
  const { parameters, input_schema, returns, risk, permissions, approval, executor } = parse(
    runFields,
    fields,
    file,
  );
  if (parameters && input_schema) {
    throw new Refusal("invalid_skill", `${file} has both parameters and input_schema. Keep one of them.`);
  }
  const entrypoint = executor.entrypoint ?? defaultEntrypoint(paths);
  const entry = entrypoint === undefined ? null : parseEntrypoint(entrypoint);
  if (entry && !paths.includes(entry.file)) {
    throw new Refusal(
      "invalid_skill",
      `${file}: executor.entrypoint: the skill has no file "${entry.file}".`,
    );
  }

  const { allow, deny, ...reach } = permissions;
  const manifest: Manifest = {
    inputSchema: parameters ?? input_schema ?? { type: "object" },
    returns: returns ?? null,
    grants: { capabilities: grantedCapabilities(allow, deny), ...reach },
    approval: { summary: approval.summary ?? null, expiresInSeconds: approval.expires_in_seconds },
    executor: entry && {
      ...entry,
      args: executor.args,
      stdin: executor.stdin ?? null,
      timeoutSeconds: executor.timeout_seconds,
      memoryMb: executor.memory_mb,
    },
  };
  return { manifest, statedRisk: risk };
}
