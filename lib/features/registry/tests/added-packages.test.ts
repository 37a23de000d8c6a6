import { expect, test } from "vitest";

import { choosePackages } from "@/lib/engine/packages/choose-packages";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import { execute } from "@/lib/platform/kernel/execute";
import { newFolder } from "@/lib/testing/archives";
import { withDatabase } from "@/lib/testing/database";
import { writeFiles } from "@/lib/testing/files";
import { addPerson } from "@/lib/testing/people";
import { pythonSkill } from "@/lib/testing/runs";

import { diffVersions } from "../catalog/diff-versions";
import { getSkill } from "../catalog/get-skill";
import { addPackage } from "../publishing/add-package";
import { removePackage } from "../publishing/remove-package";
import { reviewVersion } from "../reviews/review-version";
import { findingsOf } from "../shared/versions";
import { createSource } from "../sources/create-source";
import { syncSources } from "../sources/jobs/sync-sources";
import { requestSync } from "../sources/request-sync";

withDatabase();

test("an added package is reviewed as a revision, and outlasts a sync unless it was rejected", async () => {
  const [admin, approver, folder, skill] = [
    await addPerson("admin"),
    await addPerson("approver"),
    newFolder(),
    "default/probe",
  ];
  const { id } = await execute(createSource, admin, { folder });
  const sync = async (code: string) => {
    writeFiles(folder, pythonSkill({ risk: "medium" }, `import acme\n${code}`));
    await execute(requestSync, admin, { id });
    await runJob(syncSources);
  };
  const review = (version: string, decision: "approve" | "reject", person = approver) =>
    execute(reviewVersion, person, { skill, version, decision, reason: "Checked." });
  const add = (version: string, spec: string) =>
    execute(addPackage, admin, { skill, version, package: spec, provides: "acme" });
  const read = async () => {
    const { version, manifest, findings } = await execute(getSkill, admin, { skill });
    const script = { path: "executor.py", bytes: Buffer.from("import acme") };
    const required = choosePackages({ manifest, files: [script] }, script).flatMap(
      (request) => request.required,
    );
    return [version, required, findings.some(({ rule }) => rule === "undeclared-dependency")];
  };

  await sync("");
  await review("1.0.0", "approve");
  for (const spec of ["acme @ https://a.test/b.whl", "acme lxml", "acme 2", "acme=2"])
    await expect(add("1.0.0", spec)).rejects.toThrow("Must be a package name");
  expect(await add("1.0.0", "billing-sdk>=2")).toMatchObject({ version: "1.0.0+rev.1", status: "in_review" });
  expect(await read()).toEqual(["1.0.0", [], true]);
  expect((await execute(diffVersions, approver, { skill, to: "1.0.0+rev.1" })).packages.gained).toEqual([
    "billing-sdk>=2 (Python)",
  ]);
  await expect(add("1.0.0", "other")).rejects.toThrow("version 1.0.0+rev.1");
  await expect(review("1.0.0+rev.1", "approve", admin)).rejects.toThrow("someone else must review it");
  await review("1.0.0+rev.1", "approve");
  await sync("");
  expect(await read()).toEqual(["1.0.0+rev.1", ["billing-sdk>=2"], false]);

  await add("1.0.0+rev.1", "unwanted");
  await review("1.0.0+rev.2", "reject");
  await sync("return 2");
  await review("1.0.1", "approve");
  expect(await read()).toEqual(["1.0.1", ["billing-sdk>=2"], false]);

  await execute(removePackage, admin, { skill, version: "1.0.1", package: "Billing_SDK" });
  await review("1.0.1+rev.1", "approve");
  expect(await read()).toEqual(["1.0.1+rev.1", [], true]);
});

test("a stored finding loses the names that are now well known", () => {
  const finding = { rule: "undeclared-dependency", file: "a.py", line: 1 };
  const findings = JSON.stringify([
    { ...finding, message: "It imports yaml, acme, which no requirements.txt lists." },
  ]);
  expect(findingsOf({ findings })).toEqual([
    { ...finding, message: expect.objectContaining({ params: { name: "acme", list: "requirements.txt" } }) },
  ]);
});
