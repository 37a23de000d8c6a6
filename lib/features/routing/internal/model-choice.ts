// The chat model's choice among the leading candidates, by function calling.

import { prepareInput } from "@/lib/engine/bundle/input/prepare-input";
import type { Manifest } from "@/lib/engine/bundle/manifest/manifest";
import { callTools, ModelError, PromptTruncatedError } from "@/lib/engine/model/model";
import type { CatalogEntry } from "@/lib/features/registry/shared/catalog";
import { manifestOf } from "@/lib/features/registry/shared/versions";
import { database } from "@/lib/platform/database/database";
import { reasonOf } from "@/lib/platform/errors/errors";
import { isObject, type JsonObject, nestsTooDeep } from "@/lib/platform/json/json";
import { parseJson } from "@/lib/platform/json/parse-json";
import { type Message, msg } from "@/lib/platform/messages/message";

import { functionName, toFunction } from "../shared/function-definition";

const INSTRUCTIONS = `Each function is a skill. Call the one that does what the user asks, with the arguments that the request gives, and invent none.
If the request has several parts, call a function for each, in order. If no skill fits, call none, and say so.`;

export interface SkillChoice {
  skill: string;
  arguments: JsonObject | null;
  /** What the caller must fix before starting a run. */
  argumentProblem: Message | null;
}

/** Empty if the model finds that no skill fits. */
export async function chooseAmong(
  request: string,
  entries: CatalogEntry[],
  signal: AbortSignal,
): Promise<SkillChoice[]> {
  const rows = await database().version.findMany({
    where: { id: { in: entries.map(({ versionId }) => versionId) } },
    select: { skillId: true, manifest: true },
  });
  const manifests = new Map(rows.map((row) => [row.skillId, manifestOf(row)]));
  const tools = entries.map((entry) => toFunction(entry, manifests.get(entry.id)!));
  let calls;
  try {
    calls = await callTools(
      [
        { role: "system", content: INSTRUCTIONS },
        { role: "user", content: request },
      ],
      tools,
      signal,
    );
  } catch (error) {
    if (!(error instanceof PromptTruncatedError) || entries.length === 1) throw error;
    // The prompt didn't fit the model's context, so offer fewer skills.
    return chooseAmong(request, entries.slice(0, Math.ceil(entries.length / 2)), signal);
  }
  return calls.slice(0, entries.length).map((call) => {
    const chosen = entries.find(({ id }) => functionName(id) === call.name);
    if (!chosen)
      throw new ModelError(
        msg("model_called_unknown_function", "The chat model called a function that it was not offered."),
      );
    return { skill: chosen.id, ...readArguments(call.arguments, manifests.get(chosen.id)!) };
  });
}

function readArguments(written: unknown, { inputSchema }: Manifest): Omit<SkillChoice, "skill"> {
  let given: unknown;
  try {
    // Some local servers send an object, and not its JSON.
    given = typeof written === "string" ? parseJson(written || "{}") : written;
  } catch {
    given = null;
  }
  if (!isObject(given) || nestsTooDeep(given))
    return {
      arguments: null,
      argumentProblem: msg("model_arguments_not_object", "The model's arguments are not a JSON object."),
    };
  try {
    return { arguments: prepareInput(inputSchema, given).input, argumentProblem: null };
  } catch (error) {
    return { arguments: given, argumentProblem: reasonOf(error) };
  }
}
