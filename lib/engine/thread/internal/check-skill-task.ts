import { checkBundle } from "@/lib/engine/bundle/check/check-bundle";
import type { Finding } from "@/lib/engine/bundle/check/finding";
import { type Bundle, readBundle } from "@/lib/engine/bundle/read-bundle";
import type { SkillSource } from "@/lib/engine/bundle/upload/skill-source";
import type { SourceFile } from "@/lib/engine/bundle/upload/source-file";
import { stringifyJson } from "@/lib/platform/json/json";

export type CheckedBundle = Bundle & { findings: Finding[] };

export type SentFile = Omit<SourceFile, "read"> & { bytes: Uint8Array };

export interface SentSkill extends Omit<SkillSource, "files" | "versionFolder"> {
  files: SentFile[];
  versionFolder?: { name: string; beside: SentFile[] };
}

export async function checkSkill(source: SkillSource): Promise<CheckedBundle> {
  const bundle = await readBundle(source);
  return { ...bundle, findings: await checkBundle(bundle) };
}

/** The checked bundle as JSON, without its source and its files' bytes, which the caller has. */
export async function checkSentSkill({ files, versionFolder, ...sent }: SentSkill): Promise<string> {
  const toSource = ({ bytes, ...file }: SentFile) => ({ ...file, read: async () => bytes });
  const bundle = await checkSkill({
    ...sent,
    files: files.map(toSource),
    versionFolder: versionFolder && { ...versionFolder, beside: versionFolder.beside.map(toSource) },
  });
  return stringifyJson({
    ...bundle,
    files: bundle.files.map((file) => ({ ...file, bytes: undefined })),
    written: { ...bundle.written, source: undefined },
  });
}
