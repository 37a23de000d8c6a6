import { z } from "zod";

import { findInexactNumber, isObject, type JsonObject, nestsTooDeep } from "@/lib/base/json";
import { LIMITS } from "@/lib/base/limits";

export const runInput = z
  .custom<JsonObject>(isObject, "must be a JSON object")
  .superRefine((input, context) => {
    if (nestsTooDeep(input))
      return context.addIssue(`nests more than ${LIMITS.nesting} levels deep, which is the limit`);
    const path = findInexactNumber(input);
    if (path)
      context.addIssue({
        code: "custom",
        path,
        message: "has too many digits to keep exactly; send it as text",
      });
  });
