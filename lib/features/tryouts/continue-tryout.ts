import { z } from "zod";

import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";

import { decodeFiles, messageFields, queueMessage } from "./internal/queue-message";
import { findTryout, lockTryoutsOf, subjectOf } from "./internal/tryout-access";
import { resolveSubject } from "./shared/resolve-subject";
import { toTryoutView, tryoutView } from "./shared/tryout-view";

export const continueTryout = defineMutation({
  name: "tryouts.continue",
  summary: "Send a follow-up message in one of your tries.",
  route: "POST /tryouts/{id}/messages",
  permission: "runs.start",
  input: z.object({ id, ...messageFields }),
  output: tryoutView,
  async prepare({ id, files }, { db, person, authorize }) {
    const tryout = await authorize(findTryout(db, id, person));
    const { digest } = await resolveSubject(db, person, subjectOf(tryout));
    return { digest, files: decodeFiles(files) };
  },
  async handle({ id, prompt }, { tx, person, authorize, prepared: { digest, files } }) {
    await lockTryoutsOf(tx, person);
    const tryout = await authorize(findTryout(tx, id, person));
    await queueMessage(tx, person, tryout, { prompt, files });
    return { result: await toTryoutView(tx, tryout), audit: { after: { digest } } };
  },
});
