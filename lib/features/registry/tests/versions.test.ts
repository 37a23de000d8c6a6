import { beforeEach, describe, expect, test } from "vitest";

import { configureNamespace } from "@/lib/features/identity/namespaces/configure-namespace";
import { getRunOptions } from "@/lib/features/runs/get-run-options";
import { startRun } from "@/lib/features/runs/start-run";
import { database } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { zip } from "@/lib/testing/archives";
import { auditTrail, dumpTables, race, sql, withDatabase } from "@/lib/testing/database";
import { echoSkill, senderSkill } from "@/lib/testing/files";
import { addPerson } from "@/lib/testing/people";
import { givePreview } from "@/lib/testing/runs";
import { addLiveSkill, approve, messagesTo, notificationsIn, publish, work } from "@/lib/testing/skills";

import { configureSkill } from "../catalog/configure-skill";
import { getSkill } from "../catalog/get-skill";
import { publishUpload } from "../publishing/publish-upload";
import { releaseVersion } from "../releases/release-version";
import { yankVersion } from "../releases/yank-version";
import { getReviewGate } from "../reviews/get-review-gate";
import { reviewVersion } from "../reviews/review-version";

withDatabase();

let publisher: Person;
beforeEach(async () => {
  publisher = await addPerson("publisher");
});

async function statuses(skill: string) {
  const { versions } = await execute(getSkill, publisher, { skill });
  return Object.fromEntries(versions.map(({ version, status }) => [version, status]));
}

describe("publishing", () => {
  test("numbers a version that states none, and compares it with the latest only", async () => {
    const [first, edited] = [echoSkill(), echoSkill({ description: "Edited." })];
    const results = [];
    for (const files of [first, first, edited, first]) results.push(await publish(publisher, files));
    expect(results.map(({ version, status }) => `${version} ${status}`)).toEqual([
      "1.0.0 live",
      "1.0.0 unchanged",
      "1.0.1 live",
      "1.0.2 live",
    ]);
    expect(await database().blob.count()).toBe(3);
  });

  test("holds a prerelease while a stable version is live, and lets none hold a stable version back", async () => {
    const add = async (version?: string, more = {}) => {
      const result = await publish(publisher, echoSkill({ version, ...more }));
      return `${result.version} ${result.status}`;
    };
    const results = [];
    for (const version of ["1.10.0-rc.1", "1.10.0-rc.2", "1.10.0", "2.0.0-beta.1", "1.10.1", undefined])
      results.push(await add(version));
    expect(results).toEqual([
      "1.10.0-rc.1 live",
      "1.10.0-rc.2 live",
      "1.10.0 live",
      "2.0.0-beta.1 held",
      "1.10.1 live",
      "1.10.2 live",
    ]);

    const skill = "default/echo";
    const approver = await addPerson("approver");
    const review = async (version: string) => {
      await add(version, { risk: "high" });
      return (await execute(reviewVersion, approver, { skill, version, decision: "approve" })).status;
    };
    expect(await review("2.0.0-beta.2")).toBe("held");
    await execute(releaseVersion, publisher, { skill, version: "2.0.0-beta.1" });
    expect([await add("1.9.1"), await review("1.10.3")]).toEqual(["1.9.1 held", "live"]);
  });

  test("makes a version live unless it is held or a newer one is, and a release rolls back", async () => {
    await publish(publisher, echoSkill({ version: "1.10.0" }));
    await publish(publisher, echoSkill({ version: "1.9.0" }));
    await publish(publisher, echoSkill({ version: "2.0.0" }), { hold: true });
    expect(await statuses("default/echo")).toEqual({
      "2.0.0": "held",
      "1.10.0": "live",
      "1.9.0": "superseded",
    });
    await execute(releaseVersion, publisher, { skill: "default/echo", version: "1.9.0" });
    expect((await execute(startRun, publisher, { skill: "default/echo" })).version).toBe("1.9.0");
  });

  test("gives each skill of an upload its own result, and stores nothing of a bad one", async () => {
    const files = {
      "a/SKILL.md": "---\nname: good\n---\nDoes a thing.",
      "b/skill.yaml": "name: bad\ndescription: d\nexecutor: { entrypoint: gone.py }",
      "b/data.txt": "bytes of the bad one",
      "c/SKILL.md": "---\nname: good\n---\nDoes another thing.",
    };
    const archive = new Blob([new Uint8Array(await zip(files))]).stream();
    expect((await execute(publishUpload, publisher, { archive })).items).toEqual([
      { skill: "default/good", name: "good", version: "1.0.0", status: "live" },
      { path: "b", error: 'skill.yaml: executor.entrypoint: The skill has no file "gone.py".' },
      { path: "c", error: expect.stringContaining('"good" in a already has this ID') },
    ]);
    expect([await database().skill.count(), await database().blob.count()]).toEqual([1, 1]);
  });

  test("stores nothing if it fails half-way", async () => {
    const before = await dumpTables();
    await sql(
      "CREATE TRIGGER broken BEFORE INSERT ON version_files EXECUTE FUNCTION refuse_change('the disk is full')",
    );
    await expect(publish(publisher, echoSkill())).rejects.toThrow("Something went wrong");
    expect(await dumpTables()).toBe(before);
  });

  test("keeps apart two Chinese names that sound alike", async () => {
    await publish(publisher, echoSkill({ name: "会议" }));
    await expect(publish(publisher, echoSkill({ name: "回忆" }))).rejects.toThrow(
      'default/hui-yi, which belongs to "会议"',
    );
  });
});

describe("review", () => {
  const medium = echoSkill({ permissions: { allow: ["http.get"] } });
  const subject = { skill: "default/echo", version: "1.0.0" };

  test("a version of medium risk neither runs nor is released until it is approved", async () => {
    expect((await publish(publisher, medium)).status).toBe("in_review");
    for (const request of [{ skill: "default/echo" }, { skill: "default/echo@1.0.0", dryRun: true }]) {
      await expect(execute(startRun, publisher, request)).rejects.toMatchObject({ code: "unavailable" });
    }
    await expect(execute(releaseVersion, publisher, subject)).rejects.toThrow("is waiting for review");
    await execute(reviewVersion, await addPerson("approver"), { ...subject, decision: "approve" });
    expect((await work(await execute(startRun, publisher, { skill: "default/echo" }))).status).toBe(
      "succeeded",
    );
  });

  test("rejecting needs a reason, which the publisher is told, and of two reviews at once one counts", async () => {
    await publish(publisher, medium);
    const reviewers = [await addPerson("approver"), await addPerson("approver")];
    await expect(execute(reviewVersion, reviewers[0]!, { ...subject, decision: "reject" })).rejects.toThrow(
      "reason: A reason is required",
    );
    const reject = (reviewer: Person) => () =>
      execute(reviewVersion, reviewer, { ...subject, decision: "reject", reason: "Too broad" });
    expect((await race("versions", reviewers.map(reject))).lost).toEqual(["already_decided"]);
    expect(await notificationsIn()).toMatchObject([{ userId: publisher.id, body: "Too broad" }]);
  });

  test.each(["skill", "namespace"])(
    "guarantee 4: not even an admin reviews their own version, unless the %s allows it",
    async (level) => {
      const admin = await addPerson("admin");
      await publish(admin, medium);
      const review = () => execute(reviewVersion, admin, { ...subject, decision: "approve" });
      const allow = (setting: object) =>
        level === "skill"
          ? execute(configureSkill, admin, { skill: subject.skill, ...setting })
          : execute(configureNamespace, admin, { name: "default", ...setting });

      await allow({ selfConfirm: true });
      await expect(review()).rejects.toThrow("someone else must review it");
      expect(await execute(getReviewGate, admin, { skill: subject.skill })).toMatchObject({
        onlyYou: true,
        others: [],
      });
      await allow({ selfReview: true });
      await review();
      expect((await auditTrail()).slice(-2)).toMatchObject([
        { before: { selfReview: false }, after: { selfReview: true } },
        { action: "versions.review", after: { selfReviewed: true } },
      ]);
    },
  );
});

describe("guarantee 9: a published version never changes", () => {
  test("its number is refused to other content, also at once and after a yank", async () => {
    await publish(publisher, echoSkill({ version: "1.0.0" }));
    const contenders = ["One.", "Other."].map(
      (description) => () => publish(publisher, echoSkill({ version: "2.0.0", description })),
    );
    expect((await race("versions", contenders)).lost).toMatchObject([
      { message: expect.stringContaining("exists with different content") },
    ]);

    await execute(yankVersion, publisher, { skill: "default/echo", version: "2.0.0", reason: "Broken" });
    await expect(publish(publisher, echoSkill({ version: "2.0.0" }))).rejects.toThrow(
      "exists with different content",
    );
    expect(await statuses("default/echo")).toEqual({ "2.0.0": "yanked", "1.0.0": "live" });
    expect((await publish(publisher, echoSkill())).version).toBe("2.0.1");
  });

  test.each([
    "UPDATE versions SET manifest = '{}'",
    "UPDATE versions SET risk = 'low'",
    "UPDATE versions SET has_golden_cases = true",
    "DELETE FROM versions",
    "UPDATE version_files SET path = path || 'x'",
    "DELETE FROM version_files",
    "UPDATE blobs SET bytes = ''",
  ])("the database refuses: %s", async (statement) => {
    await publish(publisher, echoSkill());
    await expect(sql(statement)).rejects.toThrow("never changes");
  });

  test("a yanked one starts no run, even an approved one", async () => {
    const [skill, approver] = [await addLiveSkill(senderSkill()), await addPerson("approver")];
    const ask = () =>
      execute(startRun, publisher, {
        skill: `${skill}@1.0.0`,
        input: { to: publisher.email, text: "Hello" },
      });
    const [approved, waiting] = [
      await approve(approver, await work(await ask())),
      await givePreview(await ask()),
    ];
    await execute(yankVersion, publisher, { skill, version: "1.0.0", reason: "Broken" });

    expect(await work(approved)).toMatchObject({
      status: "failed",
      attempts: 0,
      error: { code: "unavailable" },
    });
    await expect(approve(approver, waiting)).rejects.toThrow("was yanked");
    expect((await execute(getRunOptions, approver, { id: waiting.id })).cannotApprove).toContain(
      "was yanked",
    );
    await expect(ask()).rejects.toThrow("was yanked");
    expect(await messagesTo(publisher)).toEqual([]);
  });
});
