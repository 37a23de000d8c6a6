import type { T } from "@/components/language/console-translator";
import { listParameters, type Parameter } from "@/lib/engine/bundle/manifest/parameters";
import { isScriptInputSchema } from "@/lib/engine/bundle/manifest/script-input";
import type { JsonObject } from "@/lib/platform/json/json";
import { type Message, phrase } from "@/lib/platform/messages/message";

const SCRIPT_PARAMETERS: Record<string, Message> = {
  script: phrase("The script to run"),
  args: phrase("The script's arguments, without shell quotes"),
  stdin: phrase("The script's standard input"),
  files: phrase("Files to put in the script's working folder. Their names can include folders."),
};

/** A skill's parameters. Those of a skill with no entrypoint are Skillyard's own, so their descriptions are translated. */
export function describedParameters(t: T, inputSchema: JsonObject): Parameter[] {
  return listParameters(inputSchema).map((parameter) => {
    const own = isScriptInputSchema(inputSchema) && SCRIPT_PARAMETERS[parameter.name];
    return own ? { ...parameter, schema: { ...parameter.schema, description: t(own) } } : parameter;
  });
}
