import { z } from "zod";

import { currentCatalog } from "@/lib/features/registry/shared/catalog";
import { functionName } from "@/lib/features/routing/shared/function-definition";
import { taskId } from "@/lib/features/runs/tasks/shared/task-id";
import { invalidInput, Refusal } from "@/lib/platform/errors/errors";
import { isObject, type JsonObject } from "@/lib/platform/json/json";
import type { Person } from "@/lib/platform/kernel/actor";
import { id, jsonObjectView, text } from "@/lib/platform/kernel/inputs";
import { defineBatch } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { dispatch, DISPATCHER } from "./internal/dispatcher";
import { asToolResult, parseIfJsonText } from "./shared/define-tool";
import { TOOLS } from "./shared/tools";

const call = z.object({
  name: text(200).describe("The function's name, as the model gave it"),
  arguments: z.unknown().optional().describe("Its arguments, as JSON text or an object"),
  routeId: id.nullish(),
  taskId: taskId.optional(),
  workspace: z.boolean().optional().describe("As for a run"),
});

export const callFunction = defineBatch({
  name: "tools.call",
  summary: "Execute a model's function call. Return the response to the model, even if it reports an error.",
  route: "POST /tools/call",
  permission: "skills.read",
  input: call,
  output: jsonObjectView,
  handle: async (input, { person }) =>
    (await asToolResult(() => runFunctionCall(person, input))).value as JsonObject,
});

async function runFunctionCall(
  person: Person,
  { name, arguments: rawArguments = {}, ...context }: z.output<typeof call>,
) {
  const args = parseIfJsonText(rawArguments);
  if (!isObject(args))
    throw invalidInput([
      { field: "arguments", message: msg("field_not_json_object", "Must be a JSON object.") },
    ]);
  if (name === DISPATCHER.name)
    return (
      await dispatch(person, {
        ...args,
        taskId: args.taskId ?? context.taskId ?? null,
        workspace: args.workspace ?? context.workspace ?? null,
      })
    ).value;

  const skill = [...(await currentCatalog()).entries.values()].find(
    ({ id, namespace }) => functionName(id) === name && person.rolesByNamespace.has(namespace),
  );
  if (!skill)
    throw new Refusal(
      "not_found",
      msg(
        "function_not_found",
        "There is no function {name}. Call one of the functions that you were offered.",
        { name },
      ),
    );
  const answer = skill.runnable
    ? TOOLS.run_skill.call(person, { ...context, skill: skill.id, input: args })
    : TOOLS.load_skill.call(person, { skill: skill.id });
  return (await answer).value;
}
