import type { Refusal } from "@/lib/platform/errors/errors";

/**
 * Each is loaded on its first use. Arguments and results are copied by `structuredClone`, so users' JSON crosses as
 * text, which is also much quicker.
 */
export const TASKS = {
  splitBody: async () => (await import("./json-tasks")).splitBody,
  digest: async () => (await import("./json-tasks")).digestOfText,
  excerptFields: async () => (await import("./json-tasks")).excerptFieldsOfText,
  prepareInput: async () => (await import("./prepare-input-task")).prepareInputText,
  checkSkill: async () => (await import("./check-skill-task")).checkSentSkill,
  parseMarkdown: async () => (await import("@/lib/platform/text/parse-markdown")).parseMarkdown,
};

export type TaskName = keyof typeof TASKS;
export type Task<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;

export interface Question {
  id: number;
  name: TaskName;
  args: unknown[];
}

export type Answer = { id: number } & (
  | { result: unknown }
  | { refusal: ConstructorParameters<typeof Refusal> }
  | { fault: unknown }
);
