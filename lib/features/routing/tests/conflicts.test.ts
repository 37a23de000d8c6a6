import { beforeEach, expect, test } from "vitest";

import { getFile } from "@/lib/features/registry/catalog/get-file";
import { releaseVersion } from "@/lib/features/registry/releases/release-version";
import { database } from "@/lib/platform/database/database";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { auditTrail, withDatabase } from "@/lib/testing/database";
import { echoSkill, type Files, skillMd } from "@/lib/testing/files";
import { addPerson } from "@/lib/testing/people";
import { addLiveSkill, publish } from "@/lib/testing/skills";

import { dismissConflict } from "../conflicts/dismiss-conflict";
import { listConflicts } from "../conflicts/list-conflicts";
import { keepRequest } from "../golden-cases/keep-request";
import { updateConflicts } from "../jobs/update-conflicts";
import { routeRequest } from "../route-request";
import { setDescription } from "../wording/set-description";

withDatabase();

let publisher: Person;
const add = (name: string, description: string, files: Files = {}) =>
  publish(publisher, { "SKILL.md": skillMd(name, description), ...files });
async function report(filters = {}, reader = publisher) {
  await runJob(updateConflicts);
  return execute(listConflicts, reader, filters);
}
const [skill, other] = ["default/pdf-joiner", "default/pdf-merger"];

beforeEach(async () => {
  publisher = await addPerson("publisher");
  await add("pdf-merger", "Merges PDF files and scanned receipts.", {
    "merge.py": "print(1)\n".repeat(20),
    LICENSE: "MIT ".repeat(50),
  });
  await add("pdf-joiner", "Merges PDF files and contracts.", {
    "merge.py": "print(1)\n".repeat(20),
    LICENSE: "MIT ".repeat(50),
  });
  await add("gardener", "Waters the office plants.");
});

test("a pair comes with its evidence, and real requests only for those who may read them", async () => {
  await execute(routeRequest, await addPerson("operator"), { request: "merge my PDF files" });
  const { id } = await execute(routeRequest, publisher, { request: "merge PDF files, perhaps" });
  await database().route.update({ where: { id }, data: { outcome: "ambiguous", scores: [0.6, 0.02] } });
  for (const each of [skill, other])
    await execute(keepRequest, publisher, {
      skill: each,
      text: each === skill ? "Merge PDF files!" : "merge pdf files",
      kind: "example",
    });
  await execute(keepRequest, publisher, { skill, text: "scanned receipts", kind: "should" });
  expect((await report()).items).toMatchObject([
    {
      skills: [skill, other],
      sameExamples: ["Merge PDF files!"],
      misrouted: expect.arrayContaining([{ request: "scanned receipts", of: skill, reaches: other }]),
      ambiguous: ["merge my PDF files"],
      sameFiles: ["merge.py"],
    },
  ]);
  expect((await report({}, await addPerson("viewer"))).items[0]?.ambiguous).toEqual([]);
  expect((await auditTrail()).filter(({ action }) => action === "routes.read")).toMatchObject([
    { actor: publisher.email },
  ]);
});

test("one name in two namespaces is a conflict, high risk makes one worse, and three make a cluster", async () => {
  await publish(
    publisher,
    { "SKILL.md": skillMd("gardener", "Prunes stale git branches.") },
    { namespace: "examples" },
  );
  expect((await report()).items).toContainEqual(
    expect.objectContaining({ skills: ["default/gardener", "examples/gardener"], sameName: true }),
  );
  for (const [name, risk] of [
    ["weather-x", "low"],
    ["weather-y", "low"],
    ["weather-z", "high"],
  ])
    await addLiveSkill(
      echoSkill({
        name,
        risk,
        description: `Forecasts rain and snow for ${name!.at(-1)!.repeat(5)}, ${name!.at(-1)!.repeat(6)}.`,
      }),
    );
  const { items, clusters } = await report();
  const weather = items.filter(({ skills }) => skills[0].includes("weather"));
  expect(weather.map(({ skills, severity }) => [skills[1], severity])).toEqual([
    ["default/weather-z", "high"],
    ["default/weather-z", "high"],
    ["default/weather-y", "medium"],
  ]);
  expect(clusters).toMatchObject([{ skills: { length: 3 }, scores: { length: 3 } }]);
  expect(clusters[0]!.scores.flat()).toContain(weather[2]!.score);
});

test("a pair is dismissed until either changes, and ranks lower once their descriptions exclude each other", async () => {
  const [{ score }] = (await report()).items as any;
  await execute(dismissConflict, publisher, { skill: other, other: skill });
  expect([(await report()).total, (await report({ dismissed: true })).total]).toEqual([0, 1]);

  await execute(setDescription, publisher, {
    skill,
    version: "1.0.0",
    description: "Merges PDF files and contracts. Not for scanned receipts.",
  });
  const [after] = (await report({ minScore: 0 })).items;
  expect(after).toMatchObject({ skills: [skill, other], toldApartBy: [skill] });
  expect(after!.score).toBeLessThan(0.9 * score);
});

test("after a rollback, a new description builds on the live version and not on the one rolled back from", async () => {
  await add("pdf-joiner", "Merges PDF files and contracts.", { "broken.txt": "Broken" });
  await execute(releaseVersion, publisher, { skill, version: "1.0.0" });
  const describe = (version: string) =>
    execute(setDescription, publisher, {
      skill,
      version,
      description: "Merges contracts. Not for receipts.",
    });
  await expect(describe("1.0.1")).rejects.toThrow("Version 1.0.0 is now live");
  const { version, status } = await describe("1.0.0");
  expect([version, status]).toEqual(["1.0.0+rev.1", "live"]);
  await expect(execute(getFile, publisher, { skill, version, path: "broken.txt" })).rejects.toThrow(
    "not found",
  );
});

test.each([
  [
    "SKILL.md",
    "---\r\nname: a\r\ndescription: >\r\n  Old,\r\n\r\n  folded.\r\n# Kept\r\nlicense: MIT\r\n---\r\ndescription: kept\r\n",
    '---\r\nname: a\r\ndescription: "New: $& 新"\r\n# Kept\r\nlicense: MIT\r\n---\r\ndescription: kept\r\n',
  ],
  ["SKILL.md", "# A\n\nOld.\n", '---\ndescription: "New: $& 新"\n---\n# A\n\nOld.\n'],
  [
    "skill.yaml",
    "version: 2.0.0\ndescription: Old\nparameters:\n  a: { description: kept }\n",
    'version: 2.0.0\ndescription: "New: $& 新"\nparameters:\n  a: { description: kept }\n',
  ],
  ["skill.json", '{\n  // Kept\n  "description": "Old"\n}', '{\n  // Kept\n  "description": "New: $& 新"\n}'],
])("a new description changes nothing else in %s: case %#", async (path, before, after) => {
  const published = await publish(publisher, { [path]: before });
  const { version } = await execute(setDescription, publisher, {
    skill: published.skill,
    version: published.version,
    description: "New: $& 新",
  });
  expect(
    (await execute(getFile, publisher, { skill: published.skill, version, path })).text?.replaceAll("\r", ""),
  ).toBe(after.replaceAll("\r", ""));
});
