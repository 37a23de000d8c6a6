import { beforeAll, expect, test, vi } from "vitest";

import type { Person } from "@/lib/kernel/actor";
import { withDatabase } from "@/lib/testing/database";
import { echoSkill } from "@/lib/testing/files";
import { addPerson, tokenFor } from "@/lib/testing/people";
import { bearer, cookieFor, rest } from "@/lib/testing/rest";
import { addLiveSkill } from "@/lib/testing/skills";

withDatabase("file");
vi.stubEnv("SKILLYARD_RATE_LIMIT", "30");

let publisher: Person;
let token: Record<string, string>;
let skill: string;

beforeAll(async () => {
  publisher = await addPerson("publisher");
  token = bearer(await tokenFor(publisher));
  skill = await addLiveSkill(echoSkill({ parameters: { seats: { type: "integer" } } }));
});

test("an error is a problem with a code, and names each field", async () => {
  const { status, headers, body } = await rest(token, "POST /runs", { skill, input: { seats: "many" } });
  expect([status, headers.get("content-type")]).toEqual([422, "application/problem+json"]);
  expect(body).toEqual({
    title: "invalid input",
    status: 422,
    code: "invalid_input",
    detail: "seats: must be an integer",
    errors: [{ field: "seats", message: "must be an integer" }],
  });
});

test.each([
  ["GET /nothing", undefined, "not_found"],
  ["DELETE /skills", undefined, "method_not_allowed"],
  ["GET /skills/default/%zz", undefined, "bad_request"],
  ["GET /skills?limit=1001", undefined, "invalid_input"],
  ["GET /skills?q=%00", undefined, "invalid_input"],
  ["GET /runs?cursor=1", undefined, "invalid_input"],
  ["POST /runs", "{", "bad_request"],
  ["POST /runs", "[]", "bad_request"],
  ["POST /skills", "{}", "invalid_skill"],
])("%s with %s is %s", async (route, body, code) => {
  expect((await rest(token, route, body)).body.code).toBe(code);
});

test("reads a skill by id and version", async () => {
  const { body } = await rest(token, `GET /skills/${skill}@1.0.0`);
  expect(body).toMatchObject({
    id: skill,
    version: "1.0.0",
    risk: "low",
    versions: [{ version: "1.0.0", status: "live" }],
  });
});

test("takes the idempotency key from its header", async () => {
  const start = async () =>
    (await rest({ ...token, "idempotency-key": "once" }, "POST /runs", { skill })).body.id;
  const id = await start();
  expect([id, await start()]).toEqual([expect.stringMatching(/^run_/), id]);
});

test("refuses an upload by its declared length", async () => {
  const headers = { ...token, "content-type": "application/zip", "content-length": "250000001" };
  expect((await rest(headers, "POST /skills", new Blob([]))).body.detail).toBe(
    "The upload is larger than 250 MB, which is the limit.",
  );
});

test("a cookie changes nothing without a matching Origin", async () => {
  const { cookie, origin } = await cookieFor(publisher);
  const statusWith = async (headers: object) =>
    (await rest({ cookie: cookie!, ...headers }, "POST /runs", { skill })).status;
  expect([
    await statusWith({}),
    await statusWith({ origin: "http://127.0.0.1:9" }),
    await statusWith({ origin }),
  ]).toEqual([403, 403, 200]);
});

test("a token past its rate gets 429, and others don't", async () => {
  const busy = bearer(await tokenFor(publisher));
  const answers = await Promise.all(Array.from({ length: 32 }, () => rest(busy, "GET /sandbox")));
  expect(answers.filter(({ status }) => status === 429)).toHaveLength(2);
  expect((await rest(token, "GET /sandbox")).status).toBe(200);
});

test("a misspelt field is refused by name, and a number out of range by its bound", async () => {
  const headers = bearer(await tokenFor(await addPerson("operator")));
  const misspelt = await rest(headers, "POST /runs", { skill: "default/any", dry_run: true });
  expect(misspelt.body).toMatchObject({ status: 422, detail: "dry_run: is not a known field" });
  expect((await rest(headers, "GET /skills?limit=1001")).body.detail).toBe("limit: must be at most 1000");
  expect((await rest(headers, "GET /skills?limit=many")).body.detail).toBe("limit: must be a number");
});
