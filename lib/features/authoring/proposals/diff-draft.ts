import { z } from "zod";

import { contentDigest } from "@/lib/engine/bundle/content-digest";
import { diffFiles } from "@/lib/engine/bundle/diff";
import { addedGrants, NO_GRANTS } from "@/lib/engine/bundle/manifest/risk";
import { diffView } from "@/lib/features/registry/catalog/diff-versions";
import { contentObstacle, listStoredFiles } from "@/lib/features/registry/shared/stored-files";
import { manifestOf } from "@/lib/features/registry/shared/versions";
import { asRefusal, Refusal } from "@/lib/platform/errors/errors";
import { id } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { messageView } from "@/lib/platform/messages/message-view";

import { findDraft } from "../drafts/shared/draft-access";
import { unsafeFindLiveBeforeBase } from "../drafts/shared/draft-base";
import { readDraftFiles } from "../drafts/shared/draft-files";
import { readDraftBundle } from "../drafts/shared/publishing";

const draftDiff = diffView.omit({ to: true, packages: true }).extend({
  digest: z.string().describe("Of the files that are shown. Publish with it to accept exactly these."),
  problem: messageView
    .nullable()
    .describe("Why the draft is not a valid skill. Its permissions are then unknown."),
});

export const diffDraft = defineQuery({
  name: "drafts.diff",
  summary: "Compare a draft with the version that it builds on or, if that is unreleased, with the live one.",
  route: "GET /drafts/{id}/diff",
  permission: "skills.read",
  input: z.object({ id }),
  output: draftDiff,
  async handle({ id }, { db, authorize, person }) {
    const draft = await authorize(findDraft(db, id, person));
    const live = await unsafeFindLiveBeforeBase(db, draft);
    const base = live && !(await contentObstacle(db, person, live)) ? live : draft.baseVersion;
    // Read once, so that the lines, the permissions and the digest are all of the same files.
    const source = await readDraftFiles(db, draft);
    const bundle = await readDraftBundle(db, person, draft, source).catch(asRefusal);
    const had = base ? manifestOf(base).grants : NO_GRANTS;
    const has = bundle instanceof Refusal ? had : bundle.manifest.grants;
    return {
      from: base?.number ?? null,
      digest: contentDigest(source.files),
      problem: bundle instanceof Refusal ? bundle.reason : null,
      gained: addedGrants(has, had),
      lost: addedGrants(had, has),
      files: await diffFiles(base ? await listStoredFiles(db, base.id) : [], source.files),
    };
  },
});
