import { z } from "zod";

import { asRefusal, Refusal } from "@/lib/platform/errors/errors";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { messageView } from "@/lib/platform/messages/message-view";
import { readSettings } from "@/lib/platform/settings/settings";

import { modelObstacle } from "./internal/queue-message";
import { subjectFields, subjectTarget, toReference } from "./internal/subject-fields";
import { resolveSubject } from "./shared/resolve-subject";

const optionsView = z.object({
  model: z.string().nullable(),
  cannotTry: messageView.nullable(),
  scripts: z.enum(["none", "published", "unreviewed", "refused"]),
  cannotRunScripts: messageView.nullable(),
  canReadFiles: z.boolean(),
  examples: z.array(z.string()),
});
export type TryoutOptions = z.output<typeof optionsView>;

const MAX_EXAMPLES = 3;

export const getTryoutOptions = defineQuery({
  name: "tryouts.getOptions",
  summary: "Learn whether you can try a skill or a draft, and what the model could do with it.",
  permission: "skills.read",
  input: z.object(subjectFields),
  output: optionsView,
  target: subjectTarget,
  async handle(input, { db, person, authorize }) {
    const model = readSettings().model?.name ?? null;
    const subject = await resolveSubject(db, person, toReference(input), authorize).catch(asRefusal);
    if (subject instanceof Refusal) {
      if (subject.code === "not_found") throw subject;
      const nothing = { scripts: "none" as const, cannotRunScripts: null, canReadFiles: false, examples: [] };
      return { model, cannotTry: subject.reason, ...nothing };
    }
    const { namespace, scripts, canReadFiles, examples } = subject;
    return {
      model,
      cannotTry: (await modelObstacle(db, namespace))?.reason ?? null,
      scripts: scripts.kind,
      cannotRunScripts: scripts.kind === "refused" ? scripts.reason : null,
      canReadFiles,
      examples: examples.slice(0, MAX_EXAMPLES),
    };
  },
});
