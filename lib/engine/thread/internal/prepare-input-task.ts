import { prepareInput } from "@/lib/engine/bundle/input/prepare-input";
import { digestOf } from "@/lib/platform/digest";
import { type JsonObject, stringifyJson } from "@/lib/platform/json/json";
import { parseJson } from "@/lib/platform/json/parse-json";

export function prepareInputText(schema: string, sent: string) {
  const { input, adjustments, contents } = prepareInput(
    parseJson(schema) as JsonObject,
    parseJson(sent) as JsonObject,
  );
  return {
    input: stringifyJson(input),
    digest: digestOf(input),
    adjustments: stringifyJson(adjustments),
    contents,
  };
}
