// The checks that `skillyard doctor` and the System health page show.

import { z } from "zod";

import type { Language } from "@/lib/engine/bundle/manifest/executor";
import type { Machine } from "@/lib/engine/sandbox/machine";
import type { Settings } from "@/lib/platform/settings/settings";

export const healthCheck = z.object({ name: z.string(), works: z.boolean(), detail: z.string() });
export type HealthCheck = z.output<typeof healthCheck>;

const LANGUAGES: [Language, name: string, interpreter: string][] = [
  ["python", "Python skills", "Python"],
  ["javascript", "JavaScript and TypeScript skills", "Node"],
  ["shell", "Shell skills", "bash"],
];

export function checkMachine({ sandbox, versions, installers, tools }: Machine): HealthCheck[] {
  const installing = (name: string, installer: keyof Machine["installers"]) => ({
    name,
    works: installers[installer],
    detail: installers[installer]
      ? `Installed with ${installer}`
      : `Install ${installer}, and restart Skillyard.`,
  });
  return [
    ...LANGUAGES.map(([language, name, interpreter]) => {
      const obstacle = sandbox[language];
      const detail = obstacle
        ? `${obstacle.cause} ${obstacle.remedy}`
        : `${interpreter} ${versions[language]}, in a sandbox that passed its self-test`;
      return { name, works: !obstacle, detail };
    }),
    installing("Python packages", "pip"),
    installing("npm packages", "npm"),
    ...tools,
  ];
}

export function checkSettings({
  model,
  embeddingModel,
  allowedPrivateHosts: hosts,
}: Settings): HealthCheck[] {
  return [
    {
      name: "Prompt skills and llm.chat",
      works: model !== null,
      detail: model
        ? `Set to ${model.name} at ${new URL(model.baseUrl).host}`
        : "Set SKILLYARD_CHAT_MODEL, with OPENAI_BASE_URL and OPENAI_API_KEY.",
    },
    {
      name: "Routing by meaning",
      works: embeddingModel !== null,
      detail: embeddingModel
        ? `Set to ${embeddingModel.name}`
        : "Requests are routed by their words. Set SKILLYARD_EMBEDDING_MODEL to add meaning.",
    },
    {
      name: "Hosts on private addresses",
      works: hosts.length > 0,
      detail:
        hosts.length > 0
          ? `Only ${hosts.join(", ")}`
          : "List those that skills may reach in SKILLYARD_ALLOW_PRIVATE_HOSTS.",
    },
  ];
}
