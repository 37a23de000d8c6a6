import { refresh } from "next/cache";
import { headers } from "next/headers";
import type { z } from "zod";

import { type ActionResult, toProblem } from "@/lib/platform/errors/problem";
import { packJson, unpackJson } from "@/lib/platform/json/packed-json";
import { ANONYMOUS, translatorOf } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import type { Operation } from "@/lib/platform/kernel/operation";

import { actorOfCookie } from "./cookie-actor";

/** Makes the server action for an operation. After a change, the calling page is refreshed. */
export function toAction<Input extends z.ZodType, Output extends z.ZodType>(
  operation: Operation<Input, Output>,
  { redraw = operation.kind !== "query" } = {},
) {
  return async (input: z.input<Input>): Promise<ActionResult<z.output<Output>>> => {
    let actor = ANONYMOUS;
    try {
      actor = await actorOfCookie(await headers());
      const value = await execute(operation, actor, unpackJson(input));
      if (redraw) refresh();
      return { ok: true, value: packJson(value) };
    } catch (error) {
      return { ok: false, problem: toProblem(error, translatorOf(actor)) };
    }
  };
}
