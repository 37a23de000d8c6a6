// How the worker keeps the report, and what an embedding model adds to it.

import { beforeEach, describe, expect, test } from "vitest";

import { createToken } from "@/lib/features/identity/tokens/create-token";
import { publishUpload } from "@/lib/features/registry/publishing/publish-upload";
import { archiveSkill } from "@/lib/features/registry/releases/archive-skill";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { zip } from "@/lib/testing/archives";
import { sql, withDatabase } from "@/lib/testing/database";
import { skillMd } from "@/lib/testing/files";
import { NOT_FOR_CASES } from "@/lib/testing/not-for-cases";
import { addNamespace, addPerson, reload, tokenFor } from "@/lib/testing/people";
import { bearer, rest } from "@/lib/testing/rest";
import { startEmbeddingModel } from "@/lib/testing/servers";
import { publish } from "@/lib/testing/skills";

import { listConflicts } from "../conflicts/list-conflicts";
import { getSkillRouting } from "../get-skill-routing";
import { embedSkills } from "../jobs/embed-skills";
import { updateConflicts } from "../jobs/update-conflicts";
import { setDescription } from "../wording/set-description";
import { tryWording } from "../wording/try-wording";

withDatabase();

let admin: Person;
beforeEach(async () => void (admin = await addPerson("admin", "publisher")));

const add = (name: string, description: string, namespace = "default") =>
  publish(admin, { "SKILL.md": skillMd(name, description) }, { namespace });

async function upload(files: Record<string, string>, reader = admin) {
  const archive = new Blob([new Uint8Array(await zip(files))]).stream();
  return (await execute(publishUpload, reader, { archive })).items;
}

async function report(filters = {}, reader = admin) {
  await runJob(updateConflicts);
  return execute(listConflicts, reader, filters);
}

const startModel = () => startEmbeddingModel(/invoice|bills|账单/, /merg/i, /Word/, /审查/, /翻译/, /plants/);

test("the report answers 202 until it covers a publish, and then only that skill's rows are new", async () => {
  const copies = Array.from({ length: 45 }, (_, at) => [
    `${at}/SKILL.md`,
    skillMd(`copy-${at + 10}`, `Files expenses for team ${at + 10}.`),
  ]);
  await upload(Object.fromEntries(copies));
  await add("gardener", "Waters the office plants.");
  const token = bearer(await tokenFor(admin));
  expect((await rest(token, "GET /conflicts")).status).toBe(202);
  await runJob(updateConflicts);

  await add("plant-waterer", "Waters the office plants daily.");
  expect((await rest(token, "GET /conflicts")).status).toBe(202);
  await runJob(updateConflicts);
  expect((await rest(token, "GET /conflicts?limit=1")).status).toBe(200);
  const newest = "xmin = (SELECT xmin FROM compared_skills WHERE skill_id = 'default/plant-waterer')";
  expect(await sql(`SELECT FROM compared_skills WHERE ${newest}`)).toHaveLength(1);
  expect(await sql(`SELECT DISTINCT second_id FROM conflicts WHERE ${newest}`)).toEqual([
    { second_id: "default/plant-waterer" },
  ]);

  // A skill that has lost all but one of its pairs looks for others.
  const ofLast = "FROM conflicts WHERE second_id = 'default/copy-54'";
  const skill: string = (await sql(`SELECT first_id ${ofLast}`))[0].first_id;
  await sql(`DELETE ${ofLast} AND first_id <> $1`, skill);
  await execute(archiveSkill, admin, { skill, archived: true });
  await runJob(updateConflicts);
  expect(await sql("SELECT FROM conflicts WHERE $1 IN (first_id, second_id)", skill)).toEqual([]);
  expect(await sql(`SELECT ${ofLast}`)).toHaveLength(30);
});

test("guarantee 2: another namespace sways nothing for a token that is kept out of it, open though it is", async () => {
  await add("pdf-merger", "Merges PDF files and receipts.");
  await add("pdf-joiner", "Merges PDF files and contracts.");
  await addNamespace("other", "open");
  admin = await reload(admin);
  const token = bearer((await execute(createToken, admin, { name: "agent", namespaces: ["default"] })).token);
  const trial = (other: string) => rest(token, "POST /skills/default/pdf-merger/wording/trial", { other });
  const read = async () => {
    const answers = [
      await rest(token, "GET /conflicts?minScore=0"),
      await rest(token, "GET /skills/default/pdf-merger/routing"),
      await trial("default/pdf-joiner"),
      await trial("other/pdf-merger"),
    ];
    return answers.map(({ status, body }) => ({ status, body: body.detail ?? body }));
  };
  await runJob(updateConflicts);
  const before = await read();
  expect(before.map(({ status }) => status)).toEqual([200, 200, 200, 404]);

  for (const name of ["pdf-merger", "pdf-binder"]) await add(name, "Merges PDF files and receipts.", "other");
  expect(await read()).toEqual(before);
  expect((await report()).total).toBe(6);
  expect(await read()).toEqual(before);
  await sql("DELETE FROM compared_skills");
  await runJob(updateConflicts);
  expect(await read()).toEqual(before);
});

test("a model finds one job in other words or another language, and words serve while it fails", async () => {
  await add("invoice-chaser", "Emails customers about overdue invoices.");
  await add("debt-nudge", "Reminds clients to pay their bills.");
  await add("gardener", "Waters the office plants.");
  expect((await report()).total).toBe(0);

  const model = await startModel();
  expect((await execute(listConflicts, admin, {})).computing).toBe(true);
  model.isDown = true;
  expect(await report()).toMatchObject({ total: 0, computing: false });
  model.isDown = false;
  await runJob(embedSkills);
  expect((await report()).items).toMatchObject([
    { skills: ["default/debt-nudge", "default/invoice-chaser"], sameMeaning: "other_words" },
  ]);

  const [published] = (await upload({ "SKILL.md": skillMd("催款", "提醒客户支付逾期账单。") })) as any;
  const pairs = (await report()).items.filter(({ skills }) => skills.includes(published.skill));
  expect(pairs).toMatchObject([{ sameMeaning: "other_language" }, { sameMeaning: "other_language" }]);
  const { neighbours } = await execute(getSkillRouting, admin, { skill: published.skill });
  expect(neighbours.slice(0, 2).map(({ likeness }) => likeness)).toEqual(
    pairs.map(({ score }) => expect.closeTo(score, 2)),
  );
  expect(published.neighbours.map(({ skill }: any) => skill)).toEqual(neighbours.map(({ skill }) => skill));
});

describe.each(["words", "a model"])("with %s", (method) => {
  test("“not for” lines on both sides cut a score by 30% or more, to what the trial said", async () => {
    if (method === "a model") await startModel();
    for (const sides of NOT_FOR_CASES) {
      const published = [];
      for (const { name, description } of sides) published.push(await add(name, description));
      const ids = published.map(({ skill }) => skill);
      const pair = async () =>
        (await report({ minScore: 0 })).items.find(({ skills }) => ids.every((id) => skills.includes(id)))!;
      const before = await pair();
      for (const [at, { skill, version }] of published.entries()) {
        const description = `${sides[at]!.description} ${sides[at]!.line}`;
        const { conflictScore } = await execute(tryWording, admin, {
          skill,
          description,
          other: ids[1 - at],
        });
        await execute(setDescription, admin, { skill, version, description });
        expect((await pair()).score).toBe(conflictScore);
      }
      const after = await pair();
      expect(before.score).toBeGreaterThan(0.7);
      expect(after.score).toBeLessThan(0.7 * before.score);
      expect(after.toldApartBy).toEqual(after.skills);
    }
  });
});
