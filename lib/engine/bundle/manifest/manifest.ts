// How a version runs, with every default filled in, as `versions.manifest` stores it.
//
// Stored manifests are never rewritten, so a new field needs a `.default()` that says what older versions get. A new
// field in `grants` must be `.optional()` instead, because a default would change the digests of pending approvals.

import { deepFreeze } from "es-toolkit";
import { LRUCache } from "lru-cache";
import { z } from "zod";

import { anyJson, anyJsonObject, readStored } from "@/lib/platform/json/stored-json";
import { storedMessage } from "@/lib/platform/messages/stored";

const strings = z.array(z.string());

const step = z.object({
  id: z.string(),
  /** The steps and groups that it waits for, including those that its templates read. */
  needs: strings,
  /** A reference with no namespace means a skill in the chain's namespace. */
  skill: z.string(),
  /** A template for each field, or one template for the whole input. */
  input: z.union([z.string(), anyJsonObject]),
  optional: z.boolean(),
  /** The step is skipped unless all of these are true: its group's condition and its own. */
  when: strings,
  /** The chain stops unless all of these are true. */
  preconditions: z.array(z.object({ that: z.string(), message: z.string().nullable() })),
  group: z.string().nullable(),
  /** How long the chain waits for the step's group. */
  windowSeconds: z.number().nullable(),
});

const executor = z.object({
  file: z.string(),
  /** Called with the input. If null, the file is run as a script. */
  function: z.string().nullable(),
  args: strings,
  stdin: z.string().nullable(),
  timeoutSeconds: z.number(),
  memoryMb: z.number(),
});

const addedPackage = z.object({
  ecosystem: z.enum(["python", "npm"]),
  /** A requirement for pip, or `name@range` for npm. */
  spec: z.string(),
  /** The import that it was added for, which may differ from its name. */
  provides: z.string().nullable(),
});
export type AddedPackage = z.output<typeof addedPackage>;

/** What a version needs from the machine that runs it. */
const needs = z.object({
  programs: strings,
  /** The document tools that its code seems to start. Without one, the skill's other scripts still run. */
  usedTools: strings.default([]),
  /** Version ranges, such as ">=3.10". Where there are several scripts, each one's own range is checked when it runs. */
  pythonVersions: strings,
  /** `python` holds the lines of a requirements file, and `npm` a version range for each name. */
  packages: z.object({ python: strings, npm: z.record(z.string(), z.string()) }),
  /** Packages that were added in Skillyard, and that the files don't list. Absent if the skill never had any. */
  addedPackages: z.array(addedPackage).optional(),
  /** Set when a version is stored, if no setting could give any of its scripts a package. */
  usesNoPackages: z.literal(true).optional(),
  /** Why no machine can run the version. It is still published, because an agent can follow its instructions. */
  flaw: storedMessage.nullable(),
});

const manifest = z.object({
  inputSchema: anyJsonObject,
  /** For a skill that has steps instead of code. Each step comes after the steps that it needs. */
  chain: z.object({ steps: z.array(step), output: anyJson }).nullable(),
  returns: anyJsonObject.nullable(),
  grants: z.object({ capabilities: strings, hosts: strings, connections: strings, secrets: strings }),
  approval: z.object({
    summary: z.string().nullable(),
    expiresInSeconds: z.number(),
    /** What a dry run answers to the effects that `call` names, so that later effects can be previewed. */
    sampleAnswers: z.array(z.object({ call: z.string(), status: z.number(), answer: anyJson })).default([]),
  }),
  /** Null for a skill that has no code to run. */
  executor: executor.nullable(),
  /** For a skill with no entrypoint: the files that a run can choose from. `executor` then holds the first. */
  scripts: strings,
  /** The tools and modules that a run can choose besides. Absent if 0.1.0 stored the version. */
  commands: strings.optional(),
  /** Null if a failed run is not retried. `input` holds templates that change the input for the next attempt. */
  retry: z.object({ onEmpty: z.boolean(), input: anyJsonObject.nullable() }).nullable(),
  fallback: z.object({ skill: z.string().nullable(), cache: z.boolean(), message: z.string().nullable() }),
  /** For a skill that has a prompt template instead of code. */
  prompt: z.object({ file: z.string(), timeoutSeconds: z.number() }).nullable(),
  /** A null field is taken from the server's settings. */
  model: z.object({
    name: z.string().nullable(),
    temperature: z.number().nullable(),
    maxTokens: z.number().nullable(),
  }),
  /** How many of the skill's runs may execute at once. */
  concurrency: z.number().nullable(),
  /** What SKILL.md lists under Inputs, for an agent to collect. Runs are not checked against this list. */
  describedInputs: z.array(z.object({ name: z.string(), description: z.string() })),
  needs,
});

export type Manifest = z.output<typeof manifest>;
/** A manifest as the API returns it. */
export type ManifestView = Omit<Manifest, "needs"> & {
  needs: Omit<Manifest["needs"], "flaw"> & { flaw: string | null };
};
export type ModelChoice = Manifest["model"];

const parsedByText = new LRUCache<string, Manifest>({
  maxSize: 8_000_000,
  sizeCalculation: (_, text) => text.length,
  memoMethod: (text) => deepFreeze(readStored(manifest, text)),
});

/** A run reads its manifest many times, so each text is parsed once. The result is shared, and therefore frozen. */
export function readStoredManifest(text: string): Manifest {
  return parsedByText.memo(text);
}

/** False for a skill that has only instructions for an agent. */
export function isRunnable(skill: Pick<Manifest, "executor" | "prompt" | "chain">): boolean {
  return (skill.executor ?? skill.prompt ?? skill.chain) !== null;
}

/** The ids of the fallback and of the steps' skills. An id with no namespace is in the skill's own namespace. */
export function skillsNamedBy({ fallback, chain }: Pick<Manifest, "fallback" | "chain">): string[] {
  const ids = [fallback, ...(chain?.steps ?? [])].flatMap(({ skill }) => skill ?? []);
  return [...new Set(ids.map((id) => id.replace(/@.*/, "").trim()))].filter((id) =>
    /^[\w/-]{1,265}$/.test(id),
  );
}
