// The checks that `skillyard doctor` and the System health page show.

import { z } from "zod";

import type { Language } from "@/lib/engine/bundle/manifest/executor";
import type { Machine } from "@/lib/engine/sandbox/machine";
import { listOf, type Message, phrase, sentences } from "@/lib/platform/messages/message";
import { messageView } from "@/lib/platform/messages/message-view";
import type { Settings } from "@/lib/platform/settings/settings";

export const healthCheck = z.object({ name: messageView, works: z.boolean(), detail: messageView });
export type HealthCheck = z.output<typeof healthCheck>;
type Check = z.input<typeof healthCheck>;

const LANGUAGES: [Language, name: Message, interpreter: string][] = [
  ["python", phrase("Python skills"), "Python"],
  ["javascript", phrase("JavaScript and TypeScript skills"), "Node"],
  ["shell", phrase("Shell skills"), "bash"],
];

export function checkMachine({ sandbox, versions, installers, tools }: Machine): Check[] {
  const installing = (name: Message, installer: keyof Machine["installers"]) => ({
    name,
    works: installers[installer],
    detail: installers[installer]
      ? phrase("Installed with {installer}", { installer })
      : phrase("Install {installer}, then restart Skillyard.", { installer }),
  });
  return [
    ...LANGUAGES.map(([language, name, interpreter]) => {
      const obstacle = sandbox[language];
      const detail = obstacle
        ? sentences(obstacle.cause, obstacle.remedy)
        : phrase("{interpreter} {version}, in a sandbox that passed its self-test", {
            interpreter,
            version: versions[language] ?? "",
          });
      return { name, works: !obstacle, detail };
    }),
    installing(phrase("Python packages"), "pip"),
    installing(phrase("npm packages"), "npm"),
    ...tools,
  ];
}

/** `embeddingModel` is the name of the one in use, if any. */
export function checkSettings(
  { model, allowedPrivateHosts: hosts }: Settings,
  embeddingModel?: string,
): Check[] {
  return [
    {
      name: phrase("Prompt skills and llm.chat"),
      works: model !== null,
      detail: model
        ? phrase("Set to {model} at {host}", { model: model.name, host: new URL(model.baseUrl).host })
        : phrase("Set SKILLYARD_CHAT_MODEL, OPENAI_BASE_URL and OPENAI_API_KEY."),
    },
    {
      name: phrase("Semantic routing"),
      works: embeddingModel !== undefined,
      detail: embeddingModel
        ? phrase("Set to {model}", { model: embeddingModel })
        : phrase(
            "Requests are routed by keywords only. To also route by meaning, turn on semantic routing on the Routing page, or set SKILLYARD_EMBEDDING_MODEL.",
          ),
    },
    {
      name: phrase("Private network hosts"),
      works: hosts.length > 0,
      detail:
        hosts.length > 0
          ? phrase("Only {hosts}", { hosts: listOf(hosts) })
          : phrase("To let skills reach private hosts, list them in SKILLYARD_ALLOW_PRIVATE_HOSTS."),
    },
  ];
}
