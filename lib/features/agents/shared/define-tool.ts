// Parses the arguments that a model sends to a tool, and turns errors into results that the model can read.

import { z } from "zod";

import { isUnsuccessful, type RunStatus } from "@/lib/features/runs/lifecycle/status";
import { fieldsMessage, Refusal } from "@/lib/platform/errors/errors";
import { toProblem } from "@/lib/platform/errors/problem";
import { fieldErrors, plainMessages } from "@/lib/platform/errors/zod-errors";
import { isObject, type JsonObject } from "@/lib/platform/json/json";
import { structureExceeds } from "@/lib/platform/json/json-structure";
import { parseJson } from "@/lib/platform/json/parse-json";
import type { Person } from "@/lib/platform/kernel/actor";
import { LIMITS, tooLarge } from "@/lib/platform/limits";
import { listOf, msg } from "@/lib/platform/messages/message";

export interface ToolResult {
  isError: boolean;
  value: Record<string, unknown>;
}

export interface ToolClient {
  /** The longest answer that the client accepts without truncating it. */
  maxBytes: number;
  /** Over MCP, files go by links and there are more tools. */
  isMcp: boolean;
}

const FUNCTION_CALLING: ToolClient = { maxBytes: Infinity, isMcp: false };

export interface Tool {
  description: string;
  input: z.ZodObject;
  readOnly: boolean;
  call: (person: Person, args: unknown, client?: ToolClient) => Promise<ToolResult>;
}

/** Returns an error as a result, with what the model needs to correct its call. */
export async function asToolResult(work: () => Promise<Record<string, unknown>>): Promise<ToolResult> {
  try {
    const value = await work();
    return { value, isError: "status" in value && isUnsuccessful(value.status as RunStatus) };
  } catch (error) {
    const { code, detail, errors } = toProblem(error);
    const more = error instanceof InputRefusal && { inputSchema: error.inputSchema };
    return { isError: true, value: { error: { code, message: detail, errors, ...more } } };
  }
}

/** An input error that carries the schema which the input should have matched. */
export class InputRefusal extends Refusal {
  constructor(
    { code, reason, fields }: Refusal,
    readonly inputSchema: unknown,
  ) {
    super(code, reason, fields);
  }
}

export function defineTool<Input extends z.ZodObject>(
  tool: Omit<Tool, "call" | "input"> & { input: Input },
  handle: (person: Person, args: z.output<Input>, client: ToolClient) => Promise<Record<string, unknown>>,
): Tool {
  const call = (person: Person, args: unknown, client = FUNCTION_CALLING) =>
    asToolResult(() => {
      // Models send null for what they mean to leave out.
      const given = isObject(args)
        ? Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null))
        : args;
      const parsed = tool.input.safeParse(given ?? {}, { error: plainMessages });
      if (parsed.success) return handle(person, parsed.data, client);
      const fields = fieldErrors(parsed.error);
      throw new Refusal(
        "invalid_input",
        msg("tool_arguments_invalid", "{problems} This tool takes: {names}.", {
          problems: fieldsMessage(fields),
          names: listOf(Object.keys(tool.input.shape)),
        }),
        fields,
      );
    });
  return { ...tool, call };
}

/** Some models send an object as a JSON string. */
export function parseIfJsonText(value: unknown): unknown {
  if (typeof value === "string" && structureExceeds(LIMITS.runInputBytes, value))
    throw tooLarge("input", LIMITS.runInputBytes);
  try {
    return typeof value === "string" ? parseJson(value || "{}") : value;
  } catch {
    return value;
  }
}

export function toolInputSchema({ input }: Pick<Tool, "input">): JsonObject {
  const { $schema: _, ...schema } = z.toJSONSchema(input, {
    override: ({ jsonSchema }) => delete jsonSchema.propertyNames,
  });
  return schema as JsonObject;
}
