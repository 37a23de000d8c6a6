import { z } from "zod";

import { newId } from "@/lib/platform/ids";
import { logFault } from "@/lib/platform/log";
import { type Message, msg, type Param } from "@/lib/platform/messages/message";
import { inEnglish, type Translator } from "@/lib/platform/messages/translator";

import { ERROR_STATUS, type ErrorCode, Refusal } from "./errors";

const value = z.union([z.string(), z.number(), z.boolean()]);
/** Which message it is, and its values. */
const named = { reason: z.string(), params: z.record(z.string(), z.union([value, z.array(value)])) };

/** RFC 9457 problem details. */
export const problemView = z.object({
  title: z.string(),
  status: z.int(),
  code: z.enum(Object.keys(ERROR_STATUS) as ErrorCode[]),
  detail: z.string(),
  ...named,
  errors: z.array(z.object({ field: z.string(), message: z.string(), ...named })).optional(),
});

/** What the console shows of a problem. */
export interface Problem {
  code: ErrorCode;
  detail: string;
  reason?: string;
  errors?: { field: string; message: string }[];
}

export type ActionResult<Value> = { ok: true; value: Value } | { ok: false; problem: Problem };

/** What the caller may know of an error. A fault goes to the log, and the caller gets only its reference. */
export function toRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  const reference = newId("err");
  logFault(error, { reference });
  return new Refusal(
    "internal",
    msg("internal_error", "Something went wrong. Search the server log for {reference}.", { reference }),
  );
}

export function toProblem(error: unknown, t: Translator = inEnglish): z.output<typeof problemView> {
  const { code, reason, fields } = toRefusal(error);
  const errors = fields.map(({ field, message }) => ({
    field,
    message: t(message),
    ...toNamed(message, t),
  }));
  return {
    title: code.replaceAll("_", " "),
    status: ERROR_STATUS[code],
    code,
    detail: t(reason),
    ...toNamed(reason, t),
    ...(errors.length > 0 && { errors }),
  };
}

function toNamed({ key, params = {} }: Message, t: Translator) {
  const single = (param: Param) =>
    typeof param === "object" ? t({ key: "", english: "{param}", params: { param } }) : param;
  const flat = (param: Param) =>
    typeof param === "object" && "list" in param ? param.items.map(single) : single(param);
  return {
    reason: key,
    params: Object.fromEntries(Object.entries(params).map(([name, param]) => [name, flat(param)])),
  };
}
