import type { Message } from "@/lib/platform/messages/message";

import type { SourceFile } from "./source-file";

export interface Plugin {
  name: string;
  version: string | null;
}

/** The files of one version of one skill. */
export interface SkillSource {
  /** The skill's folder within the upload; "." at its top. */
  path: string;
  /** The default name for a skill that states none. */
  folderName: string;
  /** Set if the files are in a folder such as v2/ under `path`. `beside` has the files outside all version folders. */
  versionFolder?: { name: string; beside: SourceFile[] };
  files: SourceFile[];
  plugin?: Plugin;
  /** Every plugin that has the skill, a copy of it or a link to it. */
  memberOf?: { name: string; description: string }[];
  /** The folders of the copies and links that were dropped. `findSkills` keeps only those in a further plugin. */
  copies?: string[];
  /** Notes for the publisher on what was left out. */
  notes?: Message[];
}
