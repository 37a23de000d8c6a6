// One function for the whole catalog, whose `action` chooses among the four tools.

import { z } from "zod";

import { invalidInput } from "@/lib/platform/errors/errors";
import { isObject } from "@/lib/platform/json/json";
import type { Person } from "@/lib/platform/kernel/actor";
import { listOf, msg } from "@/lib/platform/messages/message";

import { type Tool, toolInputSchema, type ToolResult } from "../shared/define-tool";
import { TOOLS } from "../shared/tools";

const ACTIONS = Object.keys(TOOLS) as (keyof typeof TOOLS)[];
const fields = Object.fromEntries(
  Object.values(TOOLS).flatMap(({ input }) => Object.entries(input.partial().shape)),
);

export const DISPATCHER = {
  name: "use_skills",
  description: ACTIONS.map(
    (action) =>
      `${action} (${Object.keys(TOOLS[action].input.shape).join(", ")}): ${TOOLS[action].description}`,
  ).join("\n"),
  parameters: toolInputSchema({ input: z.strictObject({ action: z.enum(ACTIONS), ...fields }) }),
};

export function dispatch(person: Person, args: unknown): Promise<ToolResult> {
  const { action, ...given } = isObject(args) ? args : { action: null };
  const tool: Tool | undefined = TOOLS[ACTIONS.find((each) => each === action)!];
  if (!tool)
    throw invalidInput([
      {
        field: "action",
        message: msg("field_not_a_choice", "Must be one of: {choices}.", { choices: listOf(ACTIONS) }),
      },
    ]);
  // A model may fill in the fields of the other actions too.
  const belongsToOtherAction = (name: string) => name in fields && !(name in tool.input.shape);
  return tool.call(
    person,
    Object.fromEntries(Object.entries(given).filter(([name]) => !belongsToOtherAction(name))),
  );
}
