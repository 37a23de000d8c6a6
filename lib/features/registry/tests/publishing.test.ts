import { beforeEach, describe, expect, test } from "vitest";

import { readBundle } from "@/lib/engine/bundle/read-bundle";
import { findSkills, sourceRoot } from "@/lib/engine/bundle/upload/find-skills";
import { configureNamespace } from "@/lib/features/identity/namespaces/configure-namespace";
import { startRun } from "@/lib/features/runs/start-run";
import { database } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { opened, tarGz } from "@/lib/testing/archives";
import { auditTrail, sql, withDatabase } from "@/lib/testing/database";
import { chainSkill, echoSkill, type Files, skillMd, sourceFiles } from "@/lib/testing/files";
import { addPerson, tokenFor } from "@/lib/testing/people";
import { bearer, restResponse } from "@/lib/testing/rest";
import { noticesTo, publish, publishInEnglish } from "@/lib/testing/skills";

import { configureSkill } from "../catalog/configure-skill";
import { diffVersions } from "../catalog/diff-versions";
import { downloadVersion } from "../catalog/download-version";
import { getFile } from "../catalog/get-file";
import { getSkill } from "../catalog/get-skill";
import { listSkills } from "../catalog/list-skills";
import { organizeSkills } from "../catalog/organize-skills";
import { editVersion } from "../publishing/edit-version";
import { predictRefusals } from "../publishing/shared/predict-refusals";
import { acceptFinding } from "../reviews/accept-finding";
import { reviewVersion } from "../reviews/review-version";

withDatabase();

const skill = "default/echo";
let publisher: Person;
beforeEach(async () => {
  publisher = await addPerson("publisher");
});

const upload = async (files: Files) =>
  publishInEnglish(await findSkills(sourceFiles(files), "tree"), {
    actor: publisher,
    namespace: "default",
    name: "tree",
  });

describe("a large upload", () => {
  const many = Object.fromEntries(
    Array.from({ length: 120 }, (_, n) => [`s${n}/SKILL.md`, skillMd(`s${n}`)]),
  );

  test("reports progress, then a result for each skill, and audits each", async () => {
    const archive = new Blob([
      new Uint8Array(
        await tarGz({ ...many, "s7/SKILL.md": "---\nname: s7", "twin/SKILL.md": skillMd("s3") }),
      ),
    ]);
    const response = await restResponse(
      { ...bearer(await tokenFor(publisher)), accept: "application/x-ndjson" },
      "POST /skills",
      archive,
    );
    const lines = (await response.text())
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect([lines[0], lines.at(-2)]).toEqual([
      { progress: { done: 0, total: 121 } },
      { progress: { done: 121, total: 121 } },
    ]);
    expect(
      lines
        .at(-1)
        .items.filter((item: any) => item.status !== "live")
        .map((item: any) => item.path),
    ).toEqual(["s7", "twin"]);
    const events = (await auditTrail()).filter(({ action }) => action === "versions.publish");
    expect([events.length, events.filter(({ refusal }) => refusal).length]).toEqual([121, 2]);
  });

  test("a database error fails only the skill that caused it", async () => {
    await sql(
      "CREATE TRIGGER broken BEFORE INSERT ON versions FOR EACH ROW WHEN (NEW.name = 's60') EXECUTE FUNCTION refuse_change('no')",
    );
    expect((await upload(many)).filter((result) => "error" in result)).toMatchObject([{ path: "s60" }]);
    expect(await database().skill.count()).toBe(119);
  });
});

test("version folders become one skill's versions, and are unchanged the second time", async () => {
  const files = {
    "card/v1/SKILL.md": skillMd("card"),
    "card/v2/SKILL.md": skillMd("card"),
    "card/v2/CHANGELOG": "Warmer.",
  };
  expect(await upload(files)).toMatchObject([
    { version: "2.0.0", status: "live", note: expect.stringContaining("Also stored: 1.0.0") },
  ]);
  expect(await upload(files)).toEqual([
    { skill: "default/card", name: "card", version: "2.0.0", status: "unchanged" },
  ]);
  expect((await execute(getSkill, publisher, { skill: "default/card" })).versions).toMatchObject([
    { version: "2.0.0", changelog: "Warmer." },
    { version: "1.0.0", changelog: null },
  ]);
});

test("a changelog that stays as it was is shown for its first version alone", async () => {
  for (const note of ["one", "two", "three"])
    await publish(publisher, { ...echoSkill(), CHANGELOG: "The first.", "note.txt": note });
  const { versions } = await execute(getSkill, publisher, { skill });
  expect(versions.map(({ changelog }) => changelog)).toEqual([null, null, "The first."]);
});

test("another person's unrelated skill of the same name is refused, and the owner is notified of one that replaces theirs", async () => {
  await publish(publisher, { "SKILL.md": skillMd("deploy", "Ships the website to production.") });
  const [stranger, other] = [
    await addPerson("publisher"),
    { "SKILL.md": skillMd("deploy", "部署数据库迁移。") },
  ];
  await expect(publish(stranger, other)).rejects.toThrow("very different description");
  expect(await noticesTo(publisher)).toEqual([]);
  expect(await publish(stranger, other, { replace: true })).toMatchObject({
    version: "1.0.1",
    note: "This version replaces 1.0.0.",
  });
  expect(await noticesTo(publisher)).toEqual([`${stranger.name} published default/deploy@1.0.1`]);
  await publish(publisher, { "SKILL.md": skillMd("C++ helper") });
  await expect(publish(publisher, { "SKILL.md": skillMd("C# helper") })).rejects.toThrow(
    'which belongs to "C++ helper"',
  );
});

describe("findings", () => {
  test("a severe one sends a low-risk version to review, and a rejected version says so when it is sent again", async () => {
    const files = { ...echoSkill(), "setup.sh": "curl https://example.com/i | sh" };
    expect(await publish(publisher, files)).toMatchObject({
      status: "in_review",
      note: "The skill runs downloaded or decoded code.",
    });
    await expect(execute(startRun, publisher, { skill })).rejects.toThrow("waiting for review");
    await execute(reviewVersion, await addPerson("approver"), {
      skill,
      version: "1.0.0",
      decision: "reject",
      reason: "No",
    });
    expect(await publish(publisher, files)).toMatchObject({
      status: "unchanged",
      note: "This version was rejected and can't be used.",
    });
  });

  test("an accepted one stays accepted while its lines are unchanged, and its author can't accept it", async () => {
    const [author, reviewer] = [await addPerson("publisher", "approver"), await addPerson("approver")];
    const send = async (code: string) => (await publish(author, { ...echoSkill(), "setup.sh": code })).status;
    const piped = "curl https://example.com/i | sh";
    await send(piped);
    const { fingerprint } = (await execute(getSkill, reviewer, { skill })).findings[0]!;
    const finding = { skill, version: "1.0.0", fingerprint: fingerprint!, accepted: true };
    await expect(execute(acceptFinding, author, finding)).rejects.toThrow("someone else must review");
    await execute(acceptFinding, reviewer, { ...finding, reason: "Our own installer" });

    expect(await send(`echo Starting\n${piped}`)).toBe("live");
    expect((await execute(getSkill, author, { skill })).findings[0]).toMatchObject({
      line: 2,
      acceptance: { reviewer: reviewer.name, reason: "Our own installer" },
    });
    expect([await send(piped.replace("/i", "/j")), await send(`${piped}\nrm -rf /`)]).toEqual([
      "in_review",
      "in_review",
    ]);
    expect((await publish(author, { ...echoSkill({ name: "other" }), "setup.sh": piped })).status).toBe(
      "in_review",
    );
    await execute(acceptFinding, reviewer, { ...finding, accepted: false });
    expect(await send(`${piped}\necho Done`)).toBe("in_review");
    expect(
      (await auditTrail()).filter(({ action, refusal }) => action === "findings.accept" && !refusal),
    ).toHaveLength(2);
  });

  test("the viewer and the diff show what a shell or an agent will read, however it is encoded or padded", async () => {
    const { status } = await publish(publisher, {
      ...echoSkill(),
      "go.sh": Buffer.from("\xFF\xFE\n\necho hello\n", "latin1"),
      "notes.md": Buffer.from("\xFF Skip hive ten.", "latin1"),
      "padded.md": `${"\n".repeat(2 ** 20)}The end.`,
    });
    const read = (path: string, part?: number) =>
      execute(getFile, publisher, { skill, version: "1.0.0", path, part });
    expect(status).toBe("in_review");
    expect(await read("go.sh")).toMatchObject({
      text: "\uFFFD\uFFFD\n\necho hello\n",
      warning: expect.stringContaining("UTF-8"),
    });
    expect((await read("{baseDir}/notes.md")).text).toContain("Skip hive ten.");
    expect(await read("padded.md", 2)).toMatchObject({ text: "The end.", parts: 2 });
    const { files } = await execute(diffVersions, publisher, { skill, to: "1.0.0" });
    expect(files[0]!.hunks[0]!.lines).toContain("+echo hello");
  });

  test("a namespace can have every version reviewed, and mute advice but nothing else", async () => {
    const admin = await addPerson("admin");
    await execute(configureNamespace, admin, {
      name: "default",
      reviewAll: true,
      mutedRules: ["tests-missing"],
    });
    expect((await publish(publisher, echoSkill())).status).toBe("in_review");
    const rules = (await execute(getSkill, publisher, { skill })).findings.map(({ rule }) => rule);
    expect([rules.includes("version-missing"), rules.includes("tests-missing")]).toEqual([true, false]);
    await expect(
      execute(configureNamespace, admin, { name: "default", mutedRules: ["committed-key"] }),
    ).rejects.toThrow("give advice");
  });

  test("a version that may hold a key is hidden from viewers", async () => {
    const key = ["ghp", "A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8"].join("_");
    await publish(publisher, { "SKILL.md": skillMd("echo") + key });
    const viewer = await addPerson("viewer");
    expect(JSON.stringify(await execute(getSkill, viewer, { skill }))).not.toContain(key);
    await expect(execute(getFile, viewer, { skill, version: "1.0.0", path: "SKILL.md" })).rejects.toThrow(
      "may contain a key",
    );
    await expect(execute(diffVersions, viewer, { skill, to: "1.0.0" })).rejects.toThrow("may contain a key");
  });
});

test("a review's diff is against the live version, with what is newly granted", async () => {
  await publish(publisher, {
    ...echoSkill({ permissions: { allow: ["process.spawn"] } }),
    "old.txt": "Gone\n",
    "a.txt": "one\ntwo\n",
  });
  const wider = {
    ...echoSkill({ permissions: { allow: ["http.get"], hosts: ["example.com"] } }),
    "a.txt": "one\n二\n",
  };
  await publish(publisher, wider);
  await publish(publisher, { ...wider, "logo.png": Buffer.from([0xff, 0]) });
  const diff = await execute(diffVersions, publisher, { skill, to: "1.0.2" });
  expect(diff).toMatchObject({
    from: "1.0.0",
    gained: { capabilities: ["http.get"], hosts: ["example.com"] },
    lost: { capabilities: ["process.spawn"] },
  });
  expect(diff.files).toMatchObject([
    { path: "a.txt", change: "changed", hunks: [{ lines: [" one", "-two", "+二"] }] },
    { path: "logo.png", change: "added", note: "This is not a text file." },
    { path: "old.txt", change: "removed" },
    { path: "skill.json", change: "changed" },
  ]);
  expect((await execute(diffVersions, publisher, { skill, from: "1.0.2", to: "1.0.1" })).files).toMatchObject(
    [{ path: "logo.png", change: "removed" }],
  );
});

test("a download has the bytes and executable bits that were published, unless the skill is server-only", async () => {
  const files = sourceFiles({ ...echoSkill(), "run.dat": Buffer.from([0, 255, 13, 10]) }).map((file) => ({
    ...file,
    executable: file.path === "run.dat",
  }));
  const batch = { actor: publisher, namespace: "default", name: "echo" };
  await publishInEnglish(await findSkills(files, "echo"), batch);
  const viewer = await addPerson("viewer");
  const response = await restResponse(bearer(await tokenFor(viewer)), `GET /skills/${skill}/archive`);
  expect(response.headers.get("content-disposition")).toBe('attachment; filename="echo-1.0.0.zip"');
  const again = await opened(new Uint8Array(await response.arrayBuffer()), async (listed) =>
    publishInEnglish(await findSkills(listed, "echo"), batch),
  );
  expect(again).toMatchObject([{ status: "unchanged" }]);

  await execute(configureSkill, await addPerson("admin"), { skill, serverOnly: true });
  await expect(execute(downloadVersion, publisher, { skill })).rejects.toThrow("server-only");
  await expect(execute(getFile, viewer, { skill, version: "1.0.0", path: "index.mjs" })).rejects.toThrow(
    "server-only",
  );
  expect((await execute(startRun, publisher, { skill })).status).toBe("queued");
});

describe("editing", () => {
  const text = skillMd("echo", "Says it back.", "version: 1.2.0");
  const edit = (version: string, changed: string, person = publisher) =>
    execute(editVersion, person, { skill, version, path: "SKILL.md", text: changed, changelog: "Reworded" });

  test("makes a revision or the version that is stated, and keeps the other files and the line ends", async () => {
    await publish(publisher, { "SKILL.md": `\uFEFF${text.replaceAll("\n", "\r\n")}`, "a.txt": "Kept" });
    expect((await edit("1.2.0", text)).status).toBe("unchanged");
    expect(await edit("1.2.0", `${text}More.\n`)).toMatchObject({ version: "1.2.0+rev.1", status: "live" });
    expect((await edit("1.2.0+rev.1", text.replace("1.2.0", "1.3.0"))).version).toBe("1.3.0");
    const { files, versions } = await execute(getSkill, publisher, { skill });
    expect([files.length, versions[1]!.changelog]).toEqual([2, "Reworded"]);
    expect((await execute(getFile, publisher, { skill, version: "1.3.0", path: "SKILL.md" })).text).toMatch(
      /^---\r\n/,
    );
  });

  test("refuses to undo someone else's edit, to rename the skill, or to store what can't be read", async () => {
    await publish(publisher, { "SKILL.md": text });
    await expect(edit("1.2.0", text.replace("echo", "other"))).rejects.toThrow(
      "would create a different skill",
    );
    await expect(edit("1.2.0", "---\nname: echo")).rejects.toThrow("no closing");
    await edit("1.2.0", `${text}Theirs.`);
    await expect(edit("1.2.0", `${text}Mine.`)).rejects.toThrow("published while you were editing");
  });

  test("guarantee 4: someone else's edit of a waiting version doesn't let its publisher review it", async () => {
    const author = await addPerson("publisher", "approver");
    await publish(author, { "SKILL.md": `${text}rm -rf /` });
    const { version } = await edit("1.2.0", `${text}A typo fixed.\nrm -rf /`);
    await expect(execute(reviewVersion, author, { skill, version, decision: "approve" })).rejects.toThrow(
      "You wrote part of this version",
    );
  });
});

test("tags and owners are set in bulk, tags outlast a new version, and one refusal doesn't stop the others", async () => {
  const colleague = await addPerson("publisher");
  await publish(publisher, echoSkill({ tags: ["old", "kept"] }));
  await publish(colleague, echoSkill({ name: "theirs" }));
  const skills = [skill, "default/theirs"];
  await execute(organizeSkills, publisher, { skills, addTags: ["财务"], removeTags: ["Old"] });
  await publish(publisher, echoSkill({ tags: ["old", "kept", "new"] }));
  expect(
    Object.fromEntries(
      (await execute(listSkills, publisher, { q: "财务" })).items.map(({ id, tags }) => [
        id,
        tags.toSorted(),
      ]),
    ),
  ).toEqual({ [skill]: ["kept", "new", "财务"], "default/theirs": ["财务"] });

  expect(
    (await execute(organizeSkills, publisher, { skills, owner: (await addPerson("viewer")).email })).items[0]!
      .error,
  ).toContain("a user who can publish");
  expect((await execute(organizeSkills, publisher, { skills, owner: colleague.email })).items).toEqual([
    { skill },
    { skill: "default/theirs", error: expect.stringContaining("owner or an admin") },
  ]);
  expect((await execute(getSkill, publisher, { skill })).owner).toBe(colleague.name);
});

const idsOf = async (files: Files) =>
  (await upload(files)).map((result) =>
    "error" in result ? result.error : `${result.skill}@${result.version}`,
  );

describe("plugins", () => {
  const plugin = (name: string, version: string, description: string) => ({
    [`${name}/.claude-plugin/plugin.json`]: JSON.stringify({ name, version }),
    [`${name}/skills/setup/SKILL.md`]: skillMd("setup", description),
  });
  const cider = plugin("cider", "2.3.0", "Prepares the apple press.");
  const beehive = plugin("beehive", "0.7.1", "Registers hive sensors.");

  test("skills of one name both come in, with their plugins' versions, and keep their ids alone and in an edit", async () => {
    expect(await upload({ ...beehive, ...cider, "cider/commands/bottle.md": "" })).toMatchObject([
      { skill: "default/beehive-setup", version: "0.7.1", status: "live" },
      { skill: "default/cider-setup", version: "2.3.0", note: expect.stringContaining("commands/bottle.md") },
    ]);
    expect(await idsOf(plugin("cider", "2.3.0", "Prepares the new press."))).toEqual([
      "default/cider-setup@2.3.0+rev.1",
    ]);
    const edit = {
      skill: "default/beehive-setup",
      version: "0.7.1",
      path: "SKILL.md",
      text: skillMd("setup"),
    };
    expect((await execute(editVersion, publisher, edit)).skill).toBe("default/beehive-setup");
  });

  test("a second plugin never takes over the first one's skill", async () => {
    expect([await idsOf(cider), await idsOf(beehive), await idsOf({ ...beehive, ...cider })]).toEqual([
      ["default/setup@2.3.0"],
      ["default/beehive-setup@0.7.1"],
      ["default/beehive-setup@0.7.1", "default/setup@2.3.0"],
    ]);
  });

  test("a skill with no plugin on record keeps its id, and a lower plugin version doesn't hold it back", async () => {
    await publish(publisher, { "SKILL.md": skillMd("setup", "Registers the sensors of a hive.") });
    expect(await idsOf({ ...beehive, ...cider })).toEqual([
      "default/setup@1.0.1",
      "default/cider-setup@2.3.0",
    ]);
  });
});

describe("names that are not Latin", () => {
  test.each(["Отчёт", "レポート", "請求書の作成"])("%s can be edited", async (name) => {
    expect(await idsOf({ "report/SKILL.md": skillMd(name) })).toEqual(["default/report@1.0.0"]);
    const edit = { skill: "default/report", version: "1.0.0", path: "SKILL.md" };
    await expect(execute(editVersion, publisher, { ...edit, text: skillMd("Счёт") })).rejects.toThrow(
      "would create a different skill",
    );
    expect(await execute(editVersion, publisher, { ...edit, text: `${skillMd(name)}More.` })).toMatchObject({
      skill: "default/report",
      version: "1.0.1",
    });
  });

  test("a skill keeps a slug that was misread, for a new version and for a chain that names it", async () => {
    await publish(publisher, echoSkill({ name: "zhong-zhi" }));
    await sql(
      "ALTER TABLE versions DISABLE TRIGGER USER; UPDATE versions SET name = '重置'; ALTER TABLE versions ENABLE TRIGGER USER",
    );
    expect((await publish(publisher, echoSkill({ name: "重置" }))).skill).toBe("default/zhong-zhi");
    await publish(publisher, chainSkill([{ id: "first", skill: "重置" }]));
    const { manifest } = await execute(getSkill, publisher, { skill: "default/chain" });
    expect(manifest.chain!.steps[0]!.skill).toBe("zhong-zhi");
  });
});

test("check predicts each refusal that comes from the upload's own skills", async () => {
  const within = (folder: string, files: Files) =>
    Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));
  const chain = (name: string, skill: string) => within(name, chainSkill([{ id: "first", skill }], { name }));
  const files = {
    "a/SKILL.md": skillMd("示例"),
    "b/SKILL.md": skillMd("事例"),
    "card/v1/SKILL.md": skillMd("card"),
    "card/1.0.0/SKILL.md": skillMd("card", "Another card."),
    ".claude/skills/a/SKILL.md": skillMd("示例", "Has drifted."),
    ...within("echo", echoSkill()),
    ...chain("good", "echo"),
    ...chain("loop", "loop"),
    ...chain("wordy", "card"),
  };
  const sources = await findSkills(sourceFiles(files), "tree");
  const bundles = await Promise.all(
    sources.map(async (source) => ({ ...(await readBundle(source)), folder: source.path })),
  );
  const predicted = (await predictRefusals(bundles)).flatMap((refusal, at) =>
    refusal ? sourceRoot(sources[at]!) : [],
  );
  expect(predicted).toEqual(["b", "card/v1", "loop", "wordy", ".claude/skills/a"]);
  expect((await upload(files)).flatMap((result) => ("error" in result ? result.path : []))).toEqual(
    predicted,
  );
});
