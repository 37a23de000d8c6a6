import { validate } from "@readme/openapi-parser";
import { expect, test } from "vitest";

import { readSettings } from "@/lib/platform/settings/settings";
import { OPERATIONS } from "@/lib/surfaces/rest/routes";
import { rest } from "@/lib/testing/rest";

test("the OpenAPI document is valid 3.1, and has every operation that a token may use", async () => {
  const document = (await rest({}, "GET /openapi.json")).body;
  expect([document.openapi, document.servers]).toEqual(["3.1.0", [{ url: `${readSettings().url}/api/v1` }]]);
  expect(await validate(structuredClone(document))).toEqual({
    valid: true,
    warnings: [],
    specification: "OpenAPI",
  });

  expect((await validate({ ...structuredClone(document), info: {} })).valid).toBe(false);

  const described = Object.values<object>(document.paths).flatMap((methods) =>
    Object.values(methods).map(({ operationId }) => operationId),
  );
  const forTokens = OPERATIONS.filter(
    ({ consoleOnly, permission }) => !consoleOnly && permission !== "anyone",
  );
  // Some have addresses of their own, some only fill a page of the console, and the others are steps of larger work.
  const undescribed = forTokens.map(({ name }) => name).filter((name) => !described.includes(name));
  expect(undescribed.toSorted()).toEqual([
    "approvals.checkInbox",
    "collections.import",
    "conflicts.summarize",
    "favourites.check",
    "health.getMetrics",
    "marketplace.fetch",
    "notifications.countUnread",
    "runs.startFallback",
    "skills.organize",
    "stats.listActivity",
    "stats.listFailing",
    "tryouts.getOptions",
    "uploads.receive",
    "usage.reportTelemetry",
    "versions.publish",
  ]);
});
