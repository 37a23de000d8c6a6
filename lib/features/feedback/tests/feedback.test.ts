import { expect, test } from "vitest";

import { reportInstalls } from "@/lib/features/agents/installs/report-installs";
import { loadSkill } from "@/lib/features/agents/load-skill";
import { MCP_TOOLS } from "@/lib/features/agents/shared/mcp-tools";
import { auditSkills } from "@/lib/features/insights/reports/internal/audit-skills";
import { getCanary } from "@/lib/features/registry/canaries/get-canary";
import { flagCanaries } from "@/lib/features/registry/canaries/jobs/flag-canaries";
import { releaseVersion } from "@/lib/features/registry/releases/release-version";
import { prunePayloads } from "@/lib/features/system/retention/jobs/prune-payloads";
import { previewRetention } from "@/lib/features/system/retention/preview-retention";
import { setRetention } from "@/lib/features/system/retention/set-retention";
import { database } from "@/lib/platform/database/database";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import type { Person } from "@/lib/platform/kernel/actor";
import { today } from "@/lib/platform/kernel/days";
import { execute } from "@/lib/platform/kernel/execute";
import { dumpTables, sql, withDatabase } from "@/lib/testing/database";
import { senderSkill, skillMd } from "@/lib/testing/files";
import { addPerson, throughToken, tokenFor } from "@/lib/testing/people";
import { bearer, restResponse } from "@/lib/testing/rest";
import { noticesTo, publish } from "@/lib/testing/skills";

import { getOwnFeedback } from "../get-own-feedback";
import { giveFeedback } from "../give-feedback";
import { listFeedback } from "../list-feedback";
import { removeFeedback } from "../remove-feedback";

withDatabase();

const skill = "default/notes";

/** Version 1.0.0 is live, and 2.0.0 is held. */
async function addNotes() {
  const owner = await addPerson("publisher");
  const notes = (version: string) => ({ "SKILL.md": skillMd("notes", undefined, `version: ${version}`) });
  await publish(owner, notes("1.0.0"));
  await publish(owner, notes("2.0.0"), { hold: true });
  const startCanary = () =>
    execute(releaseVersion, owner, { skill, version: "1.0.0", canary: { version: "2.0.0", percent: 100 } });
  return { owner, startCanary };
}

test("feedback counts for the version that the person was given", async () => {
  const { owner, startCanary } = await addNotes();
  const [loader, installer] = [await addPerson("viewer"), await addPerson("viewer")];
  const rated = async (person: Person, more = {}) =>
    (await execute(giveFeedback, person, { skill, helpful: true, ...more })).version;
  await execute(loadSkill, loader, { skill });
  await execute(reportInstalls, installer, {
    place: "0123456789abcdef",
    skills: [{ skill, version: "1.0.0" }],
  });
  await startCanary();
  expect([await rated(loader), await rated(installer), await rated(owner)]).toEqual([
    "1.0.0",
    "1.0.0",
    "2.0.0",
  ]);

  await execute(loadSkill, loader, { skill });
  expect(await execute(getOwnFeedback, loader, { skill })).toMatchObject({ version: "2.0.0", answer: null });
  expect([await rated(loader), await rated(loader, { version: "1.0.0" })]).toEqual(["2.0.0", "1.0.0"]);
  await expect(rated(loader, { version: "9.0.0" })).rejects.toMatchObject({ code: "not_found" });
  const pending = await publish(owner, senderSkill());
  await expect(rated(loader, { skill: pending.skill })).rejects.toThrow("is waiting for review");
});

test("a person counts once, and their comment is for its readers only, until it is pruned", async () => {
  const { owner } = await addNotes();
  const [viewer, other, admin] = [
    await addPerson("viewer"),
    await addPerson("operator"),
    await addPerson("admin"),
  ];
  const comment = "<b>第三步</b> is out of date";
  const [agent, token] = [await throughToken(viewer), bearer(await tokenFor(viewer))];
  const post = async (body: object) =>
    (await restResponse(token, `POST /skills/${skill}/feedback`, body)).status;
  expect(await Promise.all([1, 2, 3].map(() => post({ helpful: true })))).toEqual([200, 200, 200]);
  for (const bad of [{}, { helpful: "yes" }, { helpful: true, comment: "x".repeat(2001) }])
    expect(await post(bad)).toBe(422);
  await MCP_TOOLS.get("give_feedback")!.call(agent, { skill: "notes", helpful: false, comment });
  await post({ helpful: false });

  const versions = [{ version: "1.0.0", answers: 1, helpful: 0 }];
  const seenBy = (reader: Person) => execute(listFeedback, reader, { skill });
  for (const reader of [viewer, owner])
    expect(await seenBy(reader)).toMatchObject({
      versions,
      items: [{ comment, person: { name: viewer.name } }],
    });
  expect(await seenBy(other)).toMatchObject({ versions, items: [] });

  await sql("UPDATE feedback SET at = now() - interval '40 days'");
  expect(await execute(previewRetention, admin, { days: 30 })).toMatchObject({ feedbackComments: 1 });
  await execute(setRetention, admin, { days: 30 });
  await runJob(prunePayloads);
  expect(await dumpTables()).not.toContain("out of date");
  await execute(removeFeedback, other, { skill, version: "1.0.0" });
  expect((await seenBy(owner)).versions).toEqual(versions);
  await execute(removeFeedback, viewer, { skill, version: "1.0.0" });
  expect((await seenBy(owner)).versions).toEqual([]);
});

test("feedback judges the canary of an instructions-only skill, and reaches the skill audit", async () => {
  const { owner, startCanary } = await addNotes();
  const people = await Promise.all(Array.from({ length: 20 }, () => addPerson("viewer")));
  const answer = (helped: number) =>
    Promise.all(people.map((person, at) => execute(giveFeedback, person, { skill, helpful: at < helped })));
  await answer(19);
  await startCanary();
  await answer(6);
  await runJob(flagCanaries);
  expect(await noticesTo(owner)).toEqual([`Canary ${skill}@2.0.0 is performing worse than the live version`]);
  expect((await execute(getCanary, owner, { skill }))!.worse).toBe(
    "The canary helped 6 of 20 people who gave feedback, and the live version helped 19 of 20.",
  );

  await execute(releaseVersion, owner, { skill, version: "2.0.0" });
  const { entries } = await auditSkills(database(), (await today(database())).day);
  expect(entries).toMatchObject([{ verdict: "fix", feedback: { answers: 20, helpful: 6 } }]);
});
