import { database } from "@/lib/infra/database";
import { loadExamples } from "@/lib/registry/load-examples";

/** Left due, the examples' own test cases would keep a core busy for as long as a test's server lives. */
export async function loadExamplesUntested(): Promise<void> {
  await loadExamples();
  await database().versionTest.updateMany({ data: { dueAt: null } });
}
