// real-clients.test.ts installs from a link with the real client.

import { beforeAll, expect, test } from "vitest";

import { setDisabled } from "@/lib/features/identity/set-disabled";
import { database } from "@/lib/platform/database/database";
import { ANONYMOUS, type Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { withDatabase } from "@/lib/testing/database";
import { skillMd } from "@/lib/testing/files";
import { addPerson } from "@/lib/testing/people";
import { addLiveSkill } from "@/lib/testing/skills";

import { createShareLink } from "../create-share-link";
import { getSharedArchive } from "../get-shared-archive";
import { getSharedIndex } from "../get-shared-index";
import { loadSkill } from "../load-skill";
import { revokeShareLink } from "../revoke-share-link";

withDatabase("file");

let admin: Person;
beforeAll(async () => {
  admin = await addPerson("admin");
  await addLiveSkill({ "SKILL.md": skillMd("brew-tea") });
});

test.each<[string, (id: string, maker: Person) => Promise<unknown>]>([
  ["it is revoked", (id, maker) => execute(revokeShareLink, maker, { id })],
  ["it expires", (id) => database().shareLink.update({ where: { id }, data: { expiresAt: new Date(0) } })],
  ["its maker is disabled", (_, { email }) => execute(setDisabled, admin, { email, disabled: true })],
])("a link ends when %s", async (_, end) => {
  const maker = await addPerson("publisher");
  const { id, url } = await execute(createShareLink, maker, { namespace: "default", expiresInDays: 1 });
  const secret = url.split("/").at(-1)!;
  const reads = [
    () => execute(getSharedIndex, ANONYMOUS, { secret }),
    () => execute(getSharedArchive, ANONYMOUS, { secret, name: "brew-tea" }),
  ];
  for (const read of reads) await read();

  await end(id, maker);
  for (const read of reads) await expect(read()).rejects.toMatchObject({ code: "not_found" });
});

test("a link and a load name the skills that a skill needs, and a link doesn't add them", async () => {
  await addLiveSkill({
    "SKILL.md":
      "---\nname: serve-tea\ndescription: Serves tea.\nrequires:\n  skills: [brew-tea]\n---\nPour it.",
  });
  const share = (skills?: string[]) =>
    execute(createShareLink, admin, { namespace: "default", skills, expiresInDays: 1 });
  expect(await share(["serve-tea"])).toMatchObject({
    skills: ["default/serve-tea"],
    unmetNeeds: ["default/brew-tea"],
  });
  expect((await share()).unmetNeeds).toEqual([]);
  expect((await execute(loadSkill, admin, { skill: "default/serve-tea" })).notice).toContain(
    "needs default/brew-tea.",
  );
});
