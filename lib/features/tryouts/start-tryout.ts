import { z } from "zod";

import { newId } from "@/lib/platform/ids";
import { defineMutation } from "@/lib/platform/kernel/operation";

import { decodeFiles, messageFields, queueMessage } from "./internal/queue-message";
import { subjectFields, subjectTarget, toReference } from "./internal/subject-fields";
import { findTryout, lockTryoutsOf } from "./internal/tryout-access";
import { resolveSubject } from "./shared/resolve-subject";
import { toTryoutView, tryoutView } from "./shared/tryout-view";

export const startTryout = defineMutation({
  name: "tryouts.start",
  summary:
    "Have the chat model answer a prompt with a skill or a draft. A worker does that, so read the try again.",
  route: "POST /tryouts",
  permission: "runs.start",
  input: z.object({ ...subjectFields, ...messageFields }),
  output: tryoutView,
  target: subjectTarget,
  async prepare(input, { db, person, authorize }) {
    const subject = await resolveSubject(db, person, toReference(input), authorize);
    return { subject, files: decodeFiles(input.files) };
  },
  async handle({ prompt }, { tx, person, prepared: { subject, files } }) {
    const { namespace, versionId, draftId, canReadFiles, digest } = subject;
    await lockTryoutsOf(tx, person);
    const id = newId("try");
    await tx.tryout.create({
      data: { id, makerId: person.id, namespace, versionId, draftId, hasFiles: canReadFiles },
    });
    await queueMessage(tx, person, { id, namespace }, { prompt, files });
    return {
      result: await toTryoutView(tx, (await findTryout(tx, id, person))!),
      audit: { after: { tryout: id, digest, ...(draftId && { isDraft: true }) } },
    };
  },
});
