import { query } from "@/lib/testing/postgres";

import { violationsOf } from "./axe";
import { expect, open, test } from "./fixtures";

test("System health shows a failing job first, with its error", async ({
  databaseUrl,
  instance,
  signInAs,
}) => {
  await query(databaseUrl, "INSERT INTO instance_facts VALUES ('report schedule', 'damaged')");
  await instance.serve();
  const page = await signInAs("Ada", "admin");
  await open(page, "/settings/health");

  const jobs = page.getByRole("listitem").filter({ hasText: "Last success" });
  await expect(jobs.first()).toContainText(/reports\.schedule.*The job failed unexpectedly.*Failing/);
  await expect(jobs.filter({ hasText: "schedules.fire" })).toContainText("OK");
  expect(await violationsOf(page)).toEqual([]);
});
