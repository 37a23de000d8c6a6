import { findFileOrFolder, isFileSchema, mapFiles } from "@/lib/engine/bundle/input/file-inputs";
import type { Manifest } from "@/lib/engine/bundle/manifest/manifest";
import { hasPlainScripts } from "@/lib/engine/bundle/manifest/scripts";
import { mapSubschemas } from "@/lib/engine/bundle/schema/schema-parts";
import { type AgentTool, toolError, type ToolResult } from "@/lib/engine/model/agent-loop";
import { toFunction } from "@/lib/features/routing/shared/function-definition";
import { asRefusal, invalidInput, notFound } from "@/lib/platform/errors/errors";
import { isObject, type Json, type JsonObject, stringifyJson } from "@/lib/platform/json/json";
import { inEnglish } from "@/lib/platform/messages/translator";
import { truncate } from "@/lib/platform/text/text";

import type { Subject } from "../shared/subject";
import type { RunScript, ScriptOutcome } from "./script-outcome";
import type { NamedFile, WorkingFiles } from "./working-files";

const LOG_TAIL_LENGTH = 2000;

export function runTool(subject: Subject, working: WorkingFiles, runScript: RunScript): AgentTool | null {
  const { scripts, manifest } = subject;
  if (scripts.kind === "none" || scripts.kind === "refused") return null;
  const inputSchema = withFileNames(manifest.inputSchema) as JsonObject;
  return {
    name: "run_skill",
    description: `Run ${hasPlainScripts(manifest) ? "one of the skill's scripts, in the working folder" : "the skill"}. This is a dry run: nothing is sent or changed outside.`,
    parameters: toFunction({ id: "", description: "" }, { ...manifest, inputSchema }).parameters,
    async call(given, signal) {
      try {
        const outcome = await runScript(withFiles(manifest, given, working.all), signal);
        return await report(outcome, working);
      } catch (error) {
        return toolError(asRefusal(error).reason);
      }
    },
  };
}

/** The model names a file, and never handles its bytes. */
function withFileNames(schema: Json): Json {
  if (!isObject(schema)) return schema;
  if (!isFileSchema(schema)) return mapSubschemas(schema, withFileNames);
  const about = typeof schema.description === "string" ? ` ${schema.description}` : "";
  return { type: "string", description: `The name of a file in the working folder.${about}` };
}

/** A plain script gets the whole working folder, as it would in an agent. */
function withFiles(manifest: Manifest, given: JsonObject, files: NamedFile[]): JsonObject {
  const encode = ({ name, bytes }: NamedFile) => ({ name, base64: Buffer.from(bytes).toString("base64") });
  if (hasPlainScripts(manifest)) {
    const { files: _, ...input } = given;
    return files.length > 0 ? { ...input, files: files.map(encode) } : input;
  }
  return mapFiles(manifest.inputSchema, given, (file, field) => {
    const name = typeof file === "string" ? file : stringifyJson(file);
    const found = findFileOrFolder(files, name);
    if (!found) throw invalidInput([{ field, message: notFound(truncate(name, 200)) }]);
    return Array.isArray(found) ? found.map(encode) : encode(found);
  }) as JsonObject;
}

async function report(outcome: ScriptOutcome, working: WorkingFiles): Promise<ToolResult> {
  const { runId, status, result, error, log, effects, refusedCalls, artifacts } = outcome;
  const [filesWritten, filesNotKept] = [new Array<string>(), new Array<string>()];
  for (const { name, size, read } of artifacts) {
    const hasRoom = working.hasRoomFor(name, size);
    if (hasRoom) working.write({ name, bytes: await read() });
    (hasRoom ? filesWritten : filesNotKept).push(name);
  }
  const data = result?.data ?? null;
  // Plain lines, since people read this too. The result comes last, since the end of a long output is cut off.
  const parts = {
    Status: status,
    Error: error && inEnglish(error),
    Log: error && log.slice(-LOG_TAIL_LENGTH).toWellFormed(),
    "Not sent, as this is a dry run": effects
      .map(({ capability, target }) => `${capability} ${target}`)
      .join("; "),
    "Refused calls": refusedCalls.map(({ reason }) => reason).join(" "),
    "Files written": filesWritten.join(", "),
    "Files not kept, as the working folder is full": filesNotKept.join(", "),
    Output: result?.content,
    Data: data !== null && stringifyJson(data),
  };
  const output = Object.entries(parts)
    .flatMap(([label, text]) => (text ? `${label}: ${text}` : []))
    .join("\n");
  return { output, runId, error: error ?? undefined };
}
