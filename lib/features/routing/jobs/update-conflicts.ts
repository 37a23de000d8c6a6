import { chunk } from "es-toolkit";

import { ModelError } from "@/lib/engine/model/model";
import { insertRows } from "@/lib/platform/database/insert-rows";
import { defineJob, dueIf } from "@/lib/platform/jobs/job";
import { phrase } from "@/lib/platform/messages/message";

import { embedNewSkills } from "../internal/embeddings";
import { planReportUpdate } from "../internal/report-update";
import { countUncovered } from "../shared/conflict-report";

/** While more skills than this are waiting and more keep coming, an import is under way, and the report waits for its end. */
const IMPORT_SIZE = 200;
const WRITE_BATCH = 2000;

let previousCount = 0;

export const updateConflicts = defineJob({
  name: "conflicts.update",
  summary: phrase("Compare new and changed skills with the others, for the conflict report."),
  everySeconds: 1,
  timeoutSeconds: 600,
  async due(db) {
    const [before, count] = [previousCount, await countUncovered(db, null)];
    previousCount = count;
    return dueIf(count > 0 && (count <= IMPORT_SIZE || count <= before));
  },
  async prepare(_, { db, signal }) {
    // If the model fails, words serve. The embedding job reports the failure, and tries again.
    const hasModelFailed = await embedNewSkills(signal).then(
      () => false,
      (error: unknown) => {
        if (!ModelError.is(error)) throw error;
        return true;
      },
    );
    return planReportUpdate(db, { hasModelFailed, signal });
  },
  async handle(_, { tx, prepared: { restamped, compared, conflicts } }) {
    for (const rows of chunk(restamped, WRITE_BATCH))
      await tx.$executeRaw`
        UPDATE compared_skills SET stamp = seen.stamp
        FROM json_to_recordset(${JSON.stringify(rows)}::json) AS seen (id text, stamp bigint) WHERE skill_id = seen.id`;
    const ids = compared.map(({ skillId }) => skillId);
    await tx.$executeRaw`DELETE FROM compared_skills WHERE skill_id = ANY(${ids})`;
    await tx.$executeRaw`DELETE FROM conflicts WHERE first_id = ANY(${ids}) OR second_id = ANY(${ids})`;
    for (const data of chunk(compared, WRITE_BATCH)) await tx.comparedSkill.createMany({ data });
    for (const data of chunk(conflicts, WRITE_BATCH))
      await insertRows(tx, "conflicts", data, { skipDuplicates: true });
  },
});
