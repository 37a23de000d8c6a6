import type { SourceFile } from "@/lib/engine/bundle/upload/source-file";
import type { EvaluationCase } from "@/lib/engine/evaluation/cases";
import { LIMITS, tooLarge } from "@/lib/platform/limits";

type Listed = Pick<SourceFile, "path" | "size" | "read">;

/** Refuses a case whose files would not fit in the working folder. */
export function checkInputSizes(cases: EvaluationCase[], files: Listed[]): void {
  const sizes = new Map(files.map(({ path, size }) => [path, size]));
  for (const { files: paths } of cases)
    if (paths.reduce((sum, path) => sum + (sizes.get(path) ?? 0), 0) > LIMITS.tryFileBytes)
      throw tooLarge("files", LIMITS.tryFileBytes);
}

/** Every side gets the candidate's copy. Prompts name a scenario's files from its folder, and others from the skill's. */
export function readInputFiles({ files: paths, source }: EvaluationCase, files: Listed[]) {
  const scenario = /^(.+\/)criteria\.json$/i.exec(source ?? "")?.[1] ?? "";
  return Promise.all(
    files
      .filter(({ path }) => paths.includes(path))
      .map(async ({ path, read }) => ({ name: path.slice(scenario.length), bytes: await read() })),
  );
}
