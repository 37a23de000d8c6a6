import { expect, test } from "vitest";

import { archiveSkill } from "@/lib/features/registry/releases/archive-skill";
import { yankVersion } from "@/lib/features/registry/releases/yank-version";
import { reviewVersion } from "@/lib/features/registry/reviews/review-version";
import { execute } from "@/lib/platform/kernel/execute";
import { race, sql, withDatabase } from "@/lib/testing/database";
import { skillMd } from "@/lib/testing/files";
import { addPerson } from "@/lib/testing/people";
import { notificationsIn, publish } from "@/lib/testing/skills";

import { reportInstalls } from "../installs/report-installs";
import { reportLoads } from "../report-loads";

withDatabase();

const use = (person, skill, at) =>
  execute(reportLoads, person, { events: [{ skill, client: "codex", at: at?.toISOString() }] });
const alerts = async () =>
  (await notificationsIn({ title: { contains: "recalled_skill_used" } })).map(({ userId, title, body }) => ({
    userId,
    text: `${title}: ${body}`,
  }));

test("using a yanked version alerts the owner once a day, and using the live one never does", async () => {
  const [owner, holder, other] = [
    await addPerson("publisher"),
    await addPerson("viewer"),
    await addPerson("viewer"),
  ];
  const { skill, version } = await publish(owner, { "SKILL.md": skillMd("notes") });
  await publish(owner, { "SKILL.md": `${skillMd("notes")}\nFixed.` });
  await execute(reportInstalls, holder, { place: "0123456789abcdef", skills: [{ skill, version }] });
  await use(holder, "notes");
  await execute(yankVersion, owner, { skill, version, reason: "Wrong advice" });
  await use(other, "notes");
  await use(holder, "notes", new Date(Date.now() - 2 * 86_400_000));
  expect(await alerts()).toEqual([]);

  await race("versions", [() => use(holder, "notes"), () => use(holder, "kit:notes")]);
  await use(other, `notes@${version}`);
  expect(await alerts()).toEqual([
    {
      userId: owner.id,
      text: `A recalled version of ${skill} is still in use: ${holder.name} loaded the skill in Codex. ${skill}@${version} was yanked.`,
    },
  ]);

  await sql("UPDATE versions SET use_alerted_at = now() - interval '25 hours'");
  await use(other, `notes@${version}`);
  expect(await alerts()).toHaveLength(2);
});

test("a skill that is archived, or was only ever rejected, alerts with no version named", async () => {
  const [owner, admin] = [await addPerson("publisher"), await addPerson("admin")];
  const archived = await publish(owner, { "SKILL.md": skillMd("old") });
  await execute(archiveSkill, admin, { skill: archived.skill, archived: true });
  await sql("UPDATE namespaces SET review_all = true");
  const { skill, version } = await publish(owner, { "SKILL.md": skillMd("bad") });
  await use(admin, "bad");
  expect(await alerts()).toEqual([]);

  await execute(reviewVersion, admin, { skill, version, decision: "reject", reason: "No" });
  await use(admin, "bad");
  await use(admin, "old");
  expect((await alerts()).map(({ text }) => String(text.split(":")[0])).toSorted()).toEqual([
    "A recalled version of default/old is still in use",
    "A rejected version of default/bad is in use",
  ]);
});
