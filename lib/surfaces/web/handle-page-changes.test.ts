import { expect, test } from "vitest";

import { listTags } from "@/lib/features/registry/catalog/list-tags";
import { execute } from "@/lib/platform/kernel/execute";
import { sql, withDatabase } from "@/lib/testing/database";
import { echoSkill } from "@/lib/testing/files";
import { addPerson, tokenFor } from "@/lib/testing/people";
import { bearer, cookieFor } from "@/lib/testing/rest";
import { addLiveSkill } from "@/lib/testing/skills";

import { handlePageChanges } from "./handle-page-changes";
import { digestOfResults } from "./page-reads";

withDatabase();

async function ask(headers: Record<string, string>, question: object) {
  const body = JSON.stringify({ seconds: 1, waitSeconds: 0, ...question });
  const request = new Request("http://127.0.0.1/api/console/changes", { method: "POST", headers, body });
  const answer = (await (await handlePageChanges(request)).json()) as { hasChanged?: boolean; code?: string };
  return answer.hasChanged ?? answer.code;
}

test("a page is told when what it read changes, or its reader is signed out", async () => {
  const viewer = await addPerson("viewer");
  const cookie = await cookieFor(viewer);
  const shown = async () => ({
    reads: [{ operation: listTags.name, input: {} }],
    digest: digestOfResults([await execute(listTags, viewer, {})]),
  });
  const before = await shown();
  expect(await ask(cookie, before)).toBe(false);
  const waiting = ask(cookie, { ...before, waitSeconds: 60 });
  await addLiveSkill(echoSkill({ tags: ["hives"] }));
  expect(await waiting).toBe(true);

  const after = await shown();
  expect([await ask(cookie, after), await ask(bearer(await tokenFor(viewer)), after)]).toEqual([false, true]);
  expect(await ask({ ...cookie, origin: "https://other.example.com" }, after)).toBe("forbidden");
  await sql("DELETE FROM sessions");
  expect(await ask(cookie, after)).toBe(true);
});

test("asking changes nothing, and records no refusal", async () => {
  const cookie = await cookieFor(await addPerson("viewer"));
  const skill = await addLiveSkill(echoSkill());
  const events = await sql("SELECT FROM audit_events");
  for (const read of [
    { operation: "favourites.set", input: { skill, favourite: true } },
    { operation: "audit.list", input: {} },
  ])
    expect(await ask(cookie, { reads: [read], digest: "" })).toBe(true);
  expect([await sql("SELECT FROM favourites"), await sql("SELECT FROM audit_events")]).toEqual([[], events]);
});
