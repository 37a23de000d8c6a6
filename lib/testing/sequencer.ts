import { sortBy } from "es-toolkit";
import { BaseSequencer, type TestSpecification } from "vitest/node";

/** These take long for their size, or mostly wait for the programs that they start. Last, they would leave a core idle. */
const SLOWEST =
  /\/(serve|demo|skills|real-clients|access|backup|mysql|examples|guarantee|run-jobs|recover-runs|[\w-]*packages)\.test\.ts$/;

/** Each project's files stay together, since a shared process ends when the next file is another project's. */
const PROJECTS = ["hub", "shared", "isolated"];

/** Vitest's own order is by size, until a run has told it how long each file takes. */
export class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return sortBy(await super.sort(files), [
      ({ project }) => PROJECTS.indexOf(project.name),
      ({ moduleId }) => Number(!SLOWEST.test(moduleId)),
    ]);
  }
}
