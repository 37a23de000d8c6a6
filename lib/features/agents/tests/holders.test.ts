import { expect, test } from "vitest";

import { setMinimumVersion } from "@/lib/features/registry/releases/set-minimum-version";
import { database } from "@/lib/platform/database/database";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { sql, withDatabase } from "@/lib/testing/database";
import { skillMd } from "@/lib/testing/files";
import { addPerson } from "@/lib/testing/people";
import { publish } from "@/lib/testing/skills";

import { pruneInstalls } from "../installs/jobs/prune-installs";
import { listHolders } from "../installs/list-holders";
import { recordInstall } from "../installs/record-install";
import { reportInstalls } from "../installs/report-installs";

withDatabase("file");

test("a report replaces its place's last one, a viewer sees only their own copies, and stale ones go", async () => {
  const [publisher, ada, bob] = [
    await addPerson("publisher"),
    await addPerson("viewer"),
    await addPerson("viewer"),
  ];
  const skill = "default/tidy";
  for (const version of ["1.0.0", "2.0.0"])
    await publish(publisher, { "SKILL.md": skillMd("tidy", "Tidies.", `version: ${version}`) });
  const report = (person: Person, digit: string, version?: string, digest?: string) =>
    execute(reportInstalls, person, {
      place: digit.repeat(16),
      skills: version ? [{ skill, version, digest }] : [],
    });
  const list = (person: Person, page = {}) => execute(listHolders, person, { skill, ...page });

  await execute(recordInstall, ada, { skill });
  expect((await list(publisher)).items).toMatchObject([{ version: null, place: null }]);
  await report(ada, "a", "2.0.0");
  await report(ada, "b", "2.0.0");
  await report(ada, "c", "1.0.0");
  await report(ada, "c");
  await report(bob, "a", "1.0.0");
  await report(bob, "b", "2.0.0", "sha256:another server's");
  await execute(setMinimumVersion, publisher, { skill, version: "2.0.0" });

  const first = await list(publisher, { limit: 1 });
  expect(first).toMatchObject({
    items: [{ person: { email: bob.email }, version: "1.0.0", recalled: "below_minimum" }],
    people: 2,
    versions: [
      { version: "2.0.0", people: 1, peopleBelow: 1 },
      { version: "1.0.0", people: 1, peopleBelow: 0 },
    ],
  });
  expect((await list(publisher, { cursor: first.nextCursor })).items.map(({ place }) => place)).toEqual([
    "aaaaaa",
    "bbbbbb",
  ]);
  expect(await list(bob)).toMatchObject({ everyone: false, people: 1, items: [{ version: "1.0.0" }] });

  await sql(`UPDATE installs SET seen_at = now() - interval '91 days' WHERE user_id = '${ada.id}'`);
  await runJob(pruneInstalls);
  expect((await list(publisher)).people).toBe(1);
  expect(await database().install.findMany({ where: { userId: ada.id } })).toMatchObject([
    { place: "", versionId: null },
  ]);
});
