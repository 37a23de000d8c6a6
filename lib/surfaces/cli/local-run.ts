// Runs a local skill in the sandbox, with no server. Its effects are recorded and never performed.

import { once } from "es-toolkit";

import { languageOf } from "@/lib/engine/bundle/manifest/executor";
import { isRunnable } from "@/lib/engine/bundle/manifest/manifest";
import type { Grants } from "@/lib/engine/bundle/manifest/risk";
import { executorFor } from "@/lib/engine/bundle/manifest/scripts";
import { snippetLanguageOf, toSnippetManifest } from "@/lib/engine/bundle/manifest/snippet";
import { type Bundle, readBundle } from "@/lib/engine/bundle/read-bundle";
import { findSkills } from "@/lib/engine/bundle/upload/find-skills";
import { readConnection } from "@/lib/engine/capabilities/connection";
import type { RunCredentials } from "@/lib/engine/capabilities/credentials";
import { NO_MODEL } from "@/lib/engine/model/model";
import { inspectMachine } from "@/lib/engine/sandbox/inspect-machine";
import { findMissingRequirement } from "@/lib/engine/sandbox/machine";
import type { DryRunSetup } from "@/lib/features/runs/execution/dry-run";
import { withSnippetFile } from "@/lib/features/runs/snippets/shared/snippet-execution";
import { messageOf, Refusal, SetupError } from "@/lib/platform/errors/errors";
import type { JsonObject } from "@/lib/platform/json/json";
import { verbatim } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";
import { withTempFolder } from "@/lib/platform/temp-folder";

import { listFilesAt } from "./locate";
import { refuse } from "./wording";

/** The skills at a path. For a skill with version folders, only the newest. */
export function readLocalSkills(given: string, { onlyOwn = false } = {}): Promise<Bundle[]> {
  return withTempFolder(async (scratch) => {
    const { files, name } = await listFilesAt(given, scratch);
    const newest = new Map((await findSkills(files, name)).map((source) => [source.path, source]));
    const own = onlyOwn && newest.get(".");
    if (onlyOwn && !own && newest.size > 1)
      throw refuse("invalid_input", `${given} holds several skills. Name the folder of one skill.`);
    const bundles = [];
    for (const source of own ? [own] : newest.values()) {
      bundles.push(
        await readBundle(source).catch((error: unknown) => {
          throw error instanceof Refusal && newest.size > 1
            ? refuse(error.code, `${source.path}: ${error.message}`)
            : error;
        }),
      );
    }
    return bundles;
  });
}

/** A folder has no namespace, so nobody has to allow its snippets. */
export function withLocalSnippet(bundle: Bundle, input: JsonObject): Bundle {
  const manifest = toSnippetManifest(bundle.manifest, snippetLanguageOf(input));
  return { ...bundle, ...withSnippetFile(manifest, bundle.files, input) } as Bundle;
}

const inspectOnce = once(inspectMachine);

/** Refuses a skill that this machine can't run. */
export async function prepareLocalRun(
  { manifest, files, risk }: Bundle,
  input: JsonObject = {},
): Promise<DryRunSetup> {
  const { home, model } = readSettings();
  const language = languageOf(executorFor(manifest, input)?.file ?? "");
  const missingRequirement =
    (!isRunnable(manifest) &&
      verbatim(
        "This skill has no Python, JavaScript, TypeScript or shell code to run, and no prompt template.",
      )) ||
    (manifest.chain &&
      verbatim(
        "A chain's steps are skills on a server. Publish the chain with --hold, and run that version with --dry-run.",
      )) ||
    manifest.needs.flaw ||
    (manifest.grants.capabilities.includes("llm.chat") && !model && NO_MODEL) ||
    (language && findMissingRequirement(await inspectOnce(home), language, manifest.needs));
  if (missingRequirement) throw new Refusal("unavailable", missingRequirement);
  return {
    manifest,
    files,
    risk,
    mode: "dry",
    credentials: credentialsFromEnvironment(manifest.grants),
    // A local run has no users, so any recipient is accepted.
    inbox: async () => async () => {},
    signal: new AbortController().signal,
  };
}

/** Only prefixed variables are read, so that a downloaded skill can't ask for the user's other variables. */
function credentialsFromEnvironment(grants: Grants): RunCredentials {
  const credentials: RunCredentials = { connections: new Map(), secrets: {} };
  for (const name of grants.secrets) {
    const value = process.env[`SKILLYARD_SECRET_${name}`];
    if (!value)
      throw new SetupError(
        `It needs the secret ${name}. Here, that is the variable SKILLYARD_SECRET_${name}.`,
      );
    credentials.secrets[name] = value;
  }
  for (const name of grants.connections) {
    const variable = `SKILLYARD_CONNECTION_${name.toUpperCase().replaceAll("-", "_")}`;
    const url = process.env[variable];
    try {
      if (url) credentials.connections.set(name, readConnection(url));
    } catch (error) {
      throw new SetupError(`${variable}: ${messageOf(error)}.`);
    }
  }
  return credentials;
}
