import type { ErrorObject } from "ajv";

import type { Json } from "@/lib/platform/json/json";
import type { Message } from "@/lib/platform/messages/message";

import { describeError } from "./schema-messages";

const MAX_ERRORS = 50;

export interface InputError {
  field: string;
  message: Message;
}

/** Turns Ajv's errors into messages for the caller. Ajv must run with `verbose`. */
export function toFieldErrors(all: ErrorObject[]): InputError[] {
  const first = all.slice(0, 4 * MAX_ERRORS);
  const unions = first.filter(
    ({ keyword, params }) => /^(any|one)Of$/.test(keyword) && !params.passingSchemas,
  );
  return unions
    .reduce(dropOtherBranchErrors, first)
    .slice(0, MAX_ERRORS)
    .map((error) => ({ field: fieldOf(error), message: describeError(error) }));
}

/** Ajv reports an error for every branch of a union. Drops those that only say the value has another type. */
function dropOtherBranchErrors(errors: ErrorObject[], union: ErrorObject): ErrorObject[] {
  const { instancePath } = union;
  const mismatches = errors.filter(
    (error) => error.keyword === "type" && error.instancePath === instancePath,
  );
  const branchesLeft = (union.schema as Json[]).length - mismatches.length;
  const type = [...new Set(mismatches.flatMap(({ params }) => params.type as string | string[]))];
  return errors.flatMap((error) => {
    if (error !== union) return mismatches.includes(error) ? [] : error;
    if (branchesLeft <= 0) return { ...union, keyword: "type", params: { type } };
    return branchesLeft === 1 && errors.length > mismatches.length + 1 ? [] : union;
  });
}

function fieldOf({ instancePath, params }: ErrorObject): string {
  const steps = instancePath.split("/").slice(1);
  const names = steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
  const child: unknown = params.missingProperty ?? params.additionalProperty;
  return (typeof child === "string" ? [...names, child] : names).join(".");
}
