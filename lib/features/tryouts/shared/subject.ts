// What a try or an evaluation gives to the model, as far as one person may use it.

import { z } from "zod";

import type { Manifest } from "@/lib/engine/bundle/manifest/manifest";
import type { SourceFile } from "@/lib/engine/bundle/upload/source-file";
import { skillReference } from "@/lib/features/registry/shared/skill-id";
import type { StoredVersion } from "@/lib/features/registry/shared/versions";
import { id } from "@/lib/platform/kernel/inputs";
import type { Message } from "@/lib/platform/messages/message";

export const subjectReference = z.union([
  z.strictObject({ skill: skillReference }),
  z.strictObject({ draft: id }),
]);
export type SubjectReference = z.output<typeof subjectReference>;

export type ScriptAccess =
  /** As dry runs of this version. */
  | { kind: "published"; version: StoredVersion }
  /** As snippets run: with no grants. Where `packagesFrom` is set, only those versions' lists of packages count. */
  | { kind: "unreviewed"; packagesFrom: StoredVersion[] | null }
  | { kind: "refused"; reason: Message }
  | { kind: "none" };

export interface Subject {
  namespace: string;
  /** For a draft, the skill that it changes, if any. */
  skillId?: string;
  /** Set for a version. */
  versionId?: string;
  number?: string;
  /** Set for a draft. */
  draftId?: string;
  /** Of its content. */
  digest: string;
  name: string;
  description: string;
  instructions: string;
  examples: string[];
  manifest: Manifest;
  /** False for a server-only skill, unless the person may inspect it. The model then gets no files either. */
  canReadFiles: boolean;
  files: SourceFile[];
  scripts: ScriptAccess;
}
