import { beforeAll, expect, test } from "vitest";

import { createToken } from "@/lib/features/identity/tokens/create-token";
import { OPERATIONS } from "@/lib/surfaces/rest/routes";
import { withDatabase } from "@/lib/testing/database";
import { echoSkill } from "@/lib/testing/files";
import { addNamespace, addPerson } from "@/lib/testing/people";
import { bearer, rest } from "@/lib/testing/rest";
import { addLiveSkill } from "@/lib/testing/skills";

import { entryObstacle } from "./access";
import type { Person } from "./actor";
import { execute } from "./execute";
import { actingWithToken } from "./people";
import type { TokenScope } from "./token-scope";

withDatabase("file");

let admin: Person;
beforeAll(async () => {
  await addNamespace("team", "open");
  admin = await addPerson("admin");
  for (const namespace of ["default", "team"]) await addLiveSkill(echoSkill({ name: "echo" }), namespace);
});

const tokenWith = async (limits: { scope?: TokenScope; namespaces?: string[] }) =>
  bearer((await execute(createToken, admin, { name: "limited", ...limits })).token);

test.each([
  ["report", [403, 403, 403]],
  ["read", [200, 403, 403]],
  ["run", [200, 200, 403]],
  ["full", [200, 200, 200]],
] as const)("an admin's token for %s does no more", async (scope, expected) => {
  const token = await tokenWith({ scope });
  const answers = [
    await rest(token, "GET /skills/default/echo"),
    await rest(token, "POST /runs", { skill: "default/echo" }),
    await rest(token, "GET /audit"),
  ];
  expect(answers.map(({ status }) => (status < 300 ? 200 : status))).toEqual(expected);
});

test("a reporting token can use no operation but the reports", () => {
  const reporter = actingWithToken(
    admin,
    { id: "tok_1", name: "hooks", scope: "report", namespaces: [] },
    "api",
  );
  const allowed = OPERATIONS.filter(
    (operation) => operation.permission !== "anyone" && !entryObstacle(reporter, operation),
  );
  expect(allowed.map(({ name }) => name).toSorted()).toEqual([
    "installs.report",
    "usage.check",
    "usage.report",
    "usage.reportHook",
    "usage.reportTelemetry",
  ]);
});

test("a token that is limited to a namespace finds nothing outside it, and has no instance-wide right", async () => {
  const token = await tokenWith({ namespaces: ["team"] });
  expect((await rest(token, "GET /skills")).body.items).toMatchObject([{ id: "team/echo" }]);
  const outside = await rest(await tokenWith({}), "POST /runs", { skill: "default/echo" });
  for (const route of ["GET /skills/default/echo", `GET /runs/${outside.body.id}`])
    expect((await rest(token, route)).status).toBeOneOf([403, 404]);
  expect((await rest(token, "POST /runs", { skill: "default/echo" })).status).toBe(404);
  expect((await rest(token, "POST /runs", { skill: "team/echo" })).body.status).toBe("queued");
  expect((await rest(token, "GET /runs")).body.items).toMatchObject([{ skill: "team/echo" }]);
  expect((await rest(token, "POST /namespaces", { name: "more", visibility: "open" })).status).toBe(403);
});
