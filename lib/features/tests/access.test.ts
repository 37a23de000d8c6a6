// Guarantee 1. The table in docs/permissions.md is written by this file: `npx vitest run access --update`.

import { beforeAll, expect, test } from "vitest";

import { getCheckpoint } from "@/lib/features/audit/get-checkpoint";
import { listAuditEvents } from "@/lib/features/audit/list-audit-events";
import { ANONYMOUS, type Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import type { Operation } from "@/lib/platform/kernel/operation";
import { ROLES } from "@/lib/platform/kernel/roles";
import { OPERATIONS } from "@/lib/surfaces/rest/routes";
import { load, loadIfVisible } from "@/lib/surfaces/web/load";
import { toAction } from "@/lib/surfaces/web/to-action";
import { auditTrail, withDatabase } from "@/lib/testing/database";
import { request } from "@/lib/testing/next-request";
import { addPerson, tokenFor } from "@/lib/testing/people";
import { bearer, cookieFor, restResponse } from "@/lib/testing/rest";

withDatabase("file");

interface Caller {
  name: string;
  person?: Person;
  cookie: Record<string, string>;
  token: Record<string, string>;
}

const callers: Caller[] = [{ name: "anonymous", cookie: {}, token: bearer("sy_unknown") }];

beforeAll(async () => {
  for (const role of ROLES) {
    const person = await addPerson(role);
    callers.push({
      name: role,
      person,
      cookie: await cookieFor(person),
      token: bearer(await tokenFor(person)),
    });
  }
});

// The input is empty, so a caller who is let in gets either a result or an input error.
const letsIn = (code: string | undefined) => {
  expect(code).not.toBe("internal");
  return code !== "unauthenticated" && code !== "forbidden";
};

function directly(operation: Operation, { person }: Caller) {
  return execute(operation, person ?? ANONYMOUS, {}).then(
    () => true,
    (error) => letsIn(error.code ?? "internal"),
  );
}

async function overRest(operation: Operation, headers: Record<string, string>) {
  const route = operation.route!.replace("{skill}", "a/b").replace(/\{\w+\}/g, "x");
  const response = await restResponse(headers, route);
  return response.ok || letsIn((await response.json()).code);
}

async function asServerAction(operation: Operation, { cookie }: Caller) {
  request.headers = cookie;
  const outcome = await toAction(operation)({});
  return outcome.ok || letsIn(outcome.problem.code);
}

function onPage(operation: Operation, { cookie }: Caller) {
  request.headers = cookie;
  return load(operation, {}).then(
    () => true,
    (error) => !/NEXT_REDIRECT|;403/.test(error.digest),
  );
}

test.each(OPERATIONS.map((operation) => [operation.name, operation] as const))(
  "%s allows and denies alike on every surface",
  async (_, operation) => {
    for (const caller of callers) {
      const allowed = await directly(operation, caller);
      const answers: Record<string, boolean> = {
        action: await asServerAction(operation, caller),
        page: await onPage(operation, caller),
      };
      const expected: Record<string, boolean> = { action: allowed, page: allowed };
      if (operation.route) {
        Object.assign(answers, {
          cookie: await overRest(operation, caller.cookie),
          token: await overRest(operation, caller.token),
        });
        Object.assign(expected, { cookie: allowed, token: allowed && !operation.consoleOnly });
      }
      expect({ caller: caller.name, ...answers }).toEqual({ caller: caller.name, ...expected });
    }
  },
);

test("the table of operation by role is the documented one", async () => {
  const row = (cells: string[]) => `| ${cells.join(" | ")} |`;
  const rows: string[] = [];
  for (const operation of OPERATIONS.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    const marks: string[] = [];
    for (const caller of callers) marks.push((await directly(operation, caller)) ? "✓" : "");
    const route = operation.route ? `\`${operation.route}\`` : "";
    rows.push(
      row([
        `\`${operation.name}\``,
        route,
        operation.consoleOnly ? "no" : route && "yes",
        ...marks,
        operation.summary,
      ]),
    );
  }
  const heading = ["Operation", "Route", "Token", ...callers.map((caller) => caller.name), "What it does"];
  const page = [
    "# Operations and who may call them",
    "",
    "A test writes this table by calling every operation as each role. Routes are under `/api/v1`; an operation with none serves only the console or the command line. A role held in one namespace counts there alone, and [the security model](security.md) has the further rules, such as that nobody decides their own request.",
    "",
    row(heading),
    row(heading.map(() => "---")),
    ...rows,
    "",
  ];
  await expect(page.join("\n")).toMatchFileSnapshot("../../../docs/permissions.md");
});

test("operations.ts lists every operation", async () => {
  const modules = import.meta.glob(["../*/**/*.ts", "!**/tests/**"], { eager: true });
  const defined = Object.values(modules)
    .flatMap((module) => Object.values(module as object))
    .filter((value) => ["query", "mutation", "batch"].includes(value?.kind));
  expect(OPERATIONS.map(({ name }) => name).toSorted()).toEqual(
    defined.map(({ name }): string => name).toSorted(),
  );
});

test("a page that renders again logs its refusal once, and a hidden section logs none", async () => {
  const viewer = await addPerson("viewer");
  request.headers = await cookieFor(viewer);
  for (let draw = 0; draw < 3; draw++) {
    await expect(load(listAuditEvents, {})).rejects.toThrow("403");
    expect(await loadIfVisible(getCheckpoint, {})).toBeNull();
  }
  expect((await auditTrail()).filter(({ actor }) => actor === viewer.email)).toMatchObject([
    { action: "audit.list", refusal: "forbidden" },
  ]);
});
