import { NextRequest } from "next/server";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";

import { createToken } from "@/lib/features/identity/tokens/create-token";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { handleMcp } from "@/lib/surfaces/mcp/handle-mcp";
import { checkActionBody } from "@/lib/surfaces/web/check-action-body";
import { withDatabase } from "@/lib/testing/database";
import { echoSkill } from "@/lib/testing/files";
import { addPerson, tokenFor } from "@/lib/testing/people";
import { bearer, cookieFor, rest } from "@/lib/testing/rest";
import { setEnv } from "@/lib/testing/servers";
import { addLiveSkill } from "@/lib/testing/skills";

import { handleAuth } from "./handle-auth";

withDatabase("file");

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
    detail: "seats: Must be a whole number.",
    reason: "invalid_input",
    params: { problems: "seats: Must be a whole number." },
    errors: [
      {
        field: "seats",
        message: "Must be a whole number.",
        reason: "input_wrong_type",
        params: { types: ["a whole number"] },
      },
    ],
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
    "The upload is larger than the limit of 250 MB.",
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
  // The limiter reads the setting as it is made.
  const dropLimiter = () => void Reflect.deleteProperty(globalThis, "skillyardTokenLimiter");
  setEnv("SKILLYARD_RATE_LIMIT", "30");
  dropLimiter();
  onTestFinished(dropLimiter);
  const busy = bearer(await tokenFor(publisher));
  const answers = await Promise.all(Array.from({ length: 32 }, () => rest(busy, "GET /sandbox")));
  expect(answers.filter(({ status }) => status === 429)).toHaveLength(2);
  expect((await rest(token, "GET /sandbox")).status).toBe(200);
});

test("a misspelt field is refused by name, and a number out of range by its bound", async () => {
  const headers = bearer(await tokenFor(await addPerson("operator")));
  const misspelt = await rest(headers, "POST /runs", { skill: "default/any", dry_run: true });
  expect(misspelt.body).toMatchObject({ status: 422, detail: "dry_run: This is not a known field." });
  expect((await rest(headers, "GET /skills?limit=1001")).body.detail).toBe("limit: Must be at most 1000.");
  expect((await rest(headers, "GET /skills?limit=many")).body.detail).toBe("limit: Must be a number.");
});

describe("permission and size are checked before a body is parsed", () => {
  const ORIGIN = "http://127.0.0.1:3000";
  /** Not valid JSON, so a parser that got to see it would answer 400. */
  const dense = (bytes: number) => `{"input":[${"{},".repeat(bytes / 3)}`;
  const tokenThatCan = async (scope: "report" | "read" | "run") =>
    bearer((await execute(createToken, publisher, { name: scope, scope })).token);
  const post = (path: string, headers: Record<string, string>, body: string) =>
    new NextRequest(ORIGIN + path, { method: "POST", headers: { host: "127.0.0.1:3000", ...headers }, body });

  test.each([
    ["report", "POST /runs", 30, 403],
    ["report", "POST /usage/claude-code", 300_000, 413],
    ["report", "POST /usage/loads", 300_000, 413],
    ["read", "POST /tools/call", 300_000, 413],
    ["run", "POST /route", 300_000, 413],
    ["run", "POST /runs", 300_000, 400],
    ["run", "POST /runs", 10_500_000, 413],
  ] as const)("a token that can %s sends %s %i bytes, and gets %i", async (scope, route, bytes, status) => {
    expect((await rest(await tokenThatCan(scope), route, dense(bytes))).status).toBe(status);
  });

  test("what is inside a string or is white space counts only toward the size", async () => {
    const hook = async (body: string) =>
      (await rest(await tokenThatCan("report"), "POST /usage/claude-code", body)).status;
    const prompt = '{"\\},'.repeat(200_000);
    expect(await hook(JSON.stringify({ prompt }) + " ".repeat(300_000))).toBe(200);
    expect(await hook(`{"prompt":"\\\\","more":${dense(300_000)}`)).toBe(413);
    expect(await hook(JSON.stringify({ prompt: "x".repeat(4_000_000) }))).toBe(413);
  });

  test("over MCP", async () => {
    const statusFor = async (scope: "report" | "read" | "run") => {
      const headers = { ...(await tokenThatCan(scope)), "content-type": "application/json" };
      return (await handleMcp(post("/api/mcp", headers, dense(300_000)))).status;
    };
    expect([await statusFor("report"), await statusFor("read")]).toEqual([403, 413]);
    expect(await statusFor("run")).not.toBe(413);
  });

  test("in a function call's arguments that come as text", async () => {
    const call = { name: "use_skills", arguments: dense(10_500_000) };
    expect((await rest(token, "POST /tools/call", call)).body.error.code).toBe("too_large");
  });

  test("at sign-in", async () => {
    const request = post(
      "/api/auth/callback/credentials",
      { "content-type": "application/json" },
      dense(300_000),
    );
    const params = Promise.resolve({ nextauth: ["callback", "credentials"] });
    expect((await handleAuth(request, { params })).status).toBe(413);
  });

  test("for a server action", async () => {
    const [viewer, runner] = [await cookieFor(await addPerson("viewer")), await cookieFor(publisher)];
    const statusFor = async (headers: Record<string, string>, bytes = 300_000) =>
      (await checkActionBody(post("/", headers, dense(bytes))))?.status;
    expect({
      stranger: await statusFor({}),
      viewer: await statusFor(viewer),
      runner: await statusFor(runner),
      multipart: await statusFor({ ...runner, "content-type": "multipart/form-data; boundary=x" }),
      pastRunLimit: await statusFor(runner, 10_500_000),
    }).toEqual({ stranger: 413, viewer: 413, runner: undefined, multipart: 413, pastRunLimit: 413 });
  });
});
