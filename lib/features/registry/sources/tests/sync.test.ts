import fs from "node:fs";
import path from "node:path";

import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";

import { getSkillPolicy } from "@/lib/features/approvals/policies/get-approval-policy";
import { setSkillPolicy } from "@/lib/features/approvals/policies/set-approval-policy";
import { listConflicts } from "@/lib/features/routing/conflicts/list-conflicts";
import { updateConflicts } from "@/lib/features/routing/jobs/update-conflicts";
import { database } from "@/lib/platform/database/database";
import { runJob, runJobsUntil } from "@/lib/platform/jobs/run-jobs";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { newFolder } from "@/lib/testing/archives";
import { dumpTables, sql, withDatabase } from "@/lib/testing/database";
import { skillMd, writeFiles } from "@/lib/testing/files";
import { newRepository, serveRepository } from "@/lib/testing/git";
import { addPerson, throughToken } from "@/lib/testing/people";
import { startProxy } from "@/lib/testing/proxy";
import { startWeb } from "@/lib/testing/servers";
import { noticesTo, publish } from "@/lib/testing/skills";

import { getFile } from "../../catalog/get-file";
import { getSkill } from "../../catalog/get-skill";
import { restrictRunners } from "../../catalog/restrict-runners";
import { editVersion } from "../../publishing/edit-version";
import { releaseVersion } from "../../releases/release-version";
import { listReviews } from "../../reviews/list-reviews";
import { reviewVersion } from "../../reviews/review-version";
import { createSource } from "../create-source";
import { detachSkill } from "../detach-skill";
import { getSource } from "../get-source";
import { importRepository } from "../import-repository";
import { syncSources } from "../jobs/sync-sources";
import { removeSource } from "../remove-source";
import { requestSync } from "../request-sync";
import { updateSource } from "../update-source";

withDatabase();

const TOKEN = "made-up-token-for-tests";
let owner: Person;
let repository: ReturnType<typeof newRepository>;
let server: Awaited<ReturnType<typeof serveRepository>>;
let id: string;

beforeEach(async () => {
  owner = await addPerson("publisher");
  repository = newRepository(newFolder());
  server = await serveRepository(repository.folder, TOKEN);
  onTestFinished(server.close);
  vi.stubEnv("SKILLYARD_ALLOW_PRIVATE_HOSTS", server.host);
});
afterEach(() => vi.unstubAllEnvs());

const runWorker = () => runJob(syncSources);
const read = (slug: string) => execute(getSkill, owner, { skill: `default/${slug}` });

async function addSource(fields: object = {}, person = owner) {
  ({ id } = await execute(createSource, person, { url: server.url, token: TOKEN, ...fields }));
  return sync();
}

async function sync() {
  await execute(requestSync, owner, { id });
  await runWorker();
  return execute(getSource, owner, { id });
}

describe("fetching", () => {
  test("a private repository's ref and subfolder come in as committed, and the token is stored nowhere in the clear", async () => {
    writeFiles(repository.folder, { "技能/a/run.sh": "$Format:%H$\n" });
    fs.chmodSync(path.join(repository.folder, "技能/a/run.sh"), 0o755);
    const commit = repository.commit({
      "技能/a/SKILL.md": skillMd("a"),
      "技能/.gitattributes": "*.sh export-subst eol=crlf\n*.md export-ignore\n",
      "other/SKILL.md": skillMd("other"),
    });
    repository.git("tag", "v1");
    repository.commit({ "技能/b/SKILL.md": skillMd("b") });

    expect(await addSource({ ref: "v1", path: "技能" })).toMatchObject({
      status: "synced",
      commit,
      hasToken: true,
      results: [{ skill: "default/a", status: "live" }],
    });
    expect(await read("a")).toMatchObject({
      versions: [{ commit }],
      files: expect.arrayContaining([{ path: "run.sh", size: 12, executable: true }]),
    });
    expect(
      (await execute(getFile, owner, { skill: "default/a", version: "1.0.0", path: "run.sh" })).text,
    ).toBe("$Format:%H$\n");
    expect(await dumpTables()).not.toContain(TOKEN);
  });

  test("an import takes a commit once, by host name too, and one bad skill doesn't stop it", async () => {
    const commit = repository.commit({ "a/SKILL.md": skillMd("a"), "bad/skill.yaml": "name: bad" });
    repository.commit({ "b/SKILL.md": skillMd("b") });
    const host = server.host.replace("127.0.0.1", "localhost");
    vi.stubEnv("SKILLYARD_ALLOW_PRIVATE_HOSTS", host);
    const { items } = await execute(importRepository, owner, {
      url: `http://${host}/skills.git#${commit}`,
      token: TOKEN,
    });
    expect(items).toMatchObject([{ skill: "default/a" }, { path: "bad" }]);
    expect(await read("a")).toMatchObject({ source: null, versions: [{ commit }] });
  });

  test("a repository served as plain files comes in, and a submodule refuses its own skill", async () => {
    repository.commit({ "a/SKILL.md": skillMd("a"), "b/SKILL.md": skillMd("b") });
    repository.git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},b/vendor`);
    repository.git(
      "-c",
      "user.name=Test",
      "-c",
      "user.email=a@example.com",
      "commit",
      "--quiet",
      "--message=More",
    );
    repository.git("update-server-info");
    const { items } = await execute(importRepository, owner, {
      url: `http://${server.host}/static`,
      token: TOKEN,
    });
    expect(items).toMatchObject([
      { skill: "default/a" },
      { path: "b", error: expect.stringContaining("Git submodules aren't fetched") },
    ]);
  });

  test("a repository is fetched through the proxy", async () => {
    repository.commit({ "SKILL.md": skillMd("a") });
    const { asked } = await startProxy();
    const { items } = await execute(importRepository, owner, { url: server.url, token: TOKEN });
    expect([items, asked.at(-1)]).toMatchObject([
      [{ skill: "default/a" }],
      expect.stringContaining(server.url),
    ]);
  });

  test("a private address that isn't allowed is not contacted, and a redirect is not followed", async () => {
    repository.commit({ "SKILL.md": skillMd("a") });
    const attempt = (url: string) => execute(importRepository, owner, { url, token: TOKEN });
    await expect(attempt(`http://${server.host}/moved`)).rejects.toThrow("doesn't follow redirects");
    await expect(attempt(`file://${repository.folder}`)).rejects.toThrow("Must start with https://");
    vi.stubEnv("SKILLYARD_ALLOW_PRIVATE_HOSTS", "");
    await expect(attempt(server.url)).rejects.toThrow("points to a private address");
    expect(server.requests).toEqual(["/moved/info/refs", "/moved.git/info/refs"]);
  });

  test("a folder's address on GitLab, which redirects without .git, is synced", async () => {
    repository.commit({ "skills/a/SKILL.md": skillMd("a") });
    expect(
      await addSource({ url: `http://${server.host}/skills/-/tree/main/skills?ref_type=heads` }),
    ).toMatchObject({
      status: "synced",
      results: [{ skill: "default/a" }],
    });
  });

  test("a host that hangs holds up no other source, even one that is added later", async () => {
    repository.commit({ "a/SKILL.md": skillMd("a") });
    const silent = await startWeb({ secure: false, answer: () => {} });
    const hanging = await execute(createSource, owner, { url: `${silent.url}/skills.git` });
    const stopping = new AbortController();
    const worker = runJobsUntil(stopping.signal, [{ ...syncSources, everySeconds: 0.05 }]);
    await expect.poll(() => silent.received.length).toBe(1);
    const other = await execute(createSource, owner, { url: server.url, token: TOKEN });
    const statusOf = async (source: { id: string }) =>
      (await execute(getSource, owner, { id: source.id })).status;
    await expect.poll(() => statusOf(other)).toBe("synced");
    expect(await statusOf(hanging)).toBe("syncing");
    stopping.abort();
    await worker;
    expect(await statusOf(hanging)).toBe("queued");
  });

  test.each([
    [{ token: "wrong" }, "was denied"],
    [{ ref: "nowhere" }, "no branch, tag or commit named nowhere"],
    [{ path: "nowhere" }, "no folder named nowhere"],
  ])("with %j the sync fails, and its owner is told once", async (fields, cause) => {
    repository.commit({ "SKILL.md": skillMd("a") });
    await addSource(fields);
    expect(await sync()).toMatchObject({ status: "failed", error: expect.stringContaining(cause) });
    expect(await noticesTo(owner)).toEqual([`Failed to sync ${server.url}`]);
    await execute(updateSource, owner, { id, token: TOKEN, ref: null, path: null });
    expect(await sync()).toMatchObject({ status: "synced", error: null });
  });
});

test("it syncs on its schedule, asks only for the ref while nothing has changed, and takes over from a dead worker", async () => {
  repository.commit({ "a/SKILL.md": skillMd("a") });
  await addSource({ everyMinutes: 5 });
  const later = async (minutes: number) => {
    await sql("UPDATE sources SET started_at = started_at - $1 * interval '1 minute'", minutes);
    await sql("UPDATE job_locks SET expires_at = expires_at - $1 * interval '1 minute'", minutes);
    server.requests.length = 0;
    await Promise.all([runWorker(), runWorker()]);
    return server.requests.filter((request) => request.endsWith("/info/refs")).length;
  };
  expect([await later(4), await later(2)]).toEqual([0, 1]);

  repository.commit({ "b/SKILL.md": skillMd("b") });
  await sql("UPDATE sources SET is_syncing = true, every_minutes = NULL");
  await sql("INSERT INTO job_locks VALUES ($1, 'dead', now() + interval '10 minutes')", `sources.sync ${id}`);
  expect(await later(6)).toBe(0);
  await later(6);
  expect((await read("b")).status).toBe("live");
});

test("an edit under the same number is a numbered revision, and so is undoing it", async () => {
  const text = skillMd("a", "Does a.", "version: 1.2.0");
  repository.commit({ "a/SKILL.md": text });
  await addSource();
  const outcomes = [];
  for (const change of [
    { "a/SKILL.md": `${text}More.` },
    { "README.md": "" },
    { "a/SKILL.md": text },
  ] as Record<string, string>[]) {
    repository.commit(change);
    outcomes.push((await sync()).results[0]);
  }
  expect(outcomes).toMatchObject([
    { version: "1.2.0+rev.1", status: "live" },
    { version: "1.2.0+rev.1", status: "unchanged" },
    { version: "1.2.0+rev.2", status: "live" },
  ]);
});

test("a revert to an older number fails the sync until that version is live again", async () => {
  const at = (version: string) => ({ "a/SKILL.md": skillMd("a", "Does a.", `version: ${version}`) });
  repository.commit(at("1.0.0"));
  await addSource();
  for (const version of ["1.1.0", "1.0.0"]) {
    repository.commit(at(version));
    await sync();
  }
  expect(await sync()).toMatchObject({
    status: "failed",
    results: [{ error: expect.stringContaining("1.1.0 is still live") }],
  });
  expect(await noticesTo(owner)).toHaveLength(1);
  await execute(releaseVersion, owner, { skill: "default/a", version: "1.0.0" });
  expect((await sync()).status).toBe("synced");
  await expect(addSource()).rejects.toThrow("already has this source");
});

test("a version that is reverted while in review is withdrawn, and is reviewed afresh if it comes back", async () => {
  const approver = await addPerson("approver");
  const risky = (name: string, version: string) => ({
    [`${name}/SKILL.md`]: skillMd(name, `Does ${name}.`, `risk: high\n${version}`),
  });
  const first = { "a/SKILL.md": skillMd("a", "Does a.", "version: 1.0.0"), "b/SKILL.md": skillMd("b") };
  const change = { ...risky("a", "version: 1.1.0"), ...risky("b", ""), ...risky("c", "") };
  const waiting = async () =>
    (await execute(listReviews, approver, {})).items
      .map(({ skill, version }) => `${skill}@${version}`)
      .toSorted();
  repository.commit(first);
  await addSource();
  repository.commit(change);
  await sync();
  await sync();
  expect(await waiting()).toEqual(["default/a@1.1.0", "default/b@1.0.1", "default/c@1.0.0"]);

  repository.commit({ ...first, c: null });
  expect((await sync()).status).toBe("synced");
  expect(await waiting()).toEqual([]);
  await expect(
    execute(reviewVersion, approver, { skill: "default/a", version: "1.1.0", decision: "approve" }),
  ).rejects.toThrow("was withdrawn");
  expect((await read("a")).versions).toMatchObject([{ status: "withdrawn" }, { status: "live" }]);
  expect(await noticesTo(owner)).toContain("3 versions were withdrawn from review");

  repository.commit(change);
  await sync();
  expect(await waiting()).toEqual(["default/a@1.1.0+rev.1", "default/b@1.0.3", "default/c@1.0.1"]);
  repository.commit({ a: null, b: null, c: null, "README.md": "" });
  await sync();
  expect(await waiting()).toEqual([]);
});

test("a conflict says which of its skills is synced, and so can't be reworded here", async () => {
  repository.commit({ "a/SKILL.md": skillMd("a", "Merges PDF files.") });
  await addSource();
  await publish(owner, { "SKILL.md": skillMd("b", "Merges PDF files.") });
  await runJob(updateConflicts);
  expect((await execute(listConflicts, owner, {})).items).toMatchObject([
    { sides: [{ synced: true }, { synced: false }] },
  ]);
});

test("guarantee 4: nobody reviews a version that they wrote, though others committed after them", async () => {
  const [author, tidier, bystander] = [
    await addPerson("approver"),
    await addPerson("approver"),
    await addPerson("approver"),
  ];
  repository.commit({ "a/SKILL.md": skillMd("a") }, bystander.email);
  await addSource();
  repository.commit({ "a/skill.yaml": "permissions: { allow: [http.get] }" }, author.email.toUpperCase());
  const commit = repository.commit({ "a/notes.txt": "Tidied" }, tidier.email);
  repository.commit({ "b/SKILL.md": skillMd("b") }, bystander.email);
  await sync();
  expect((await read("a")).versions[0]).toMatchObject({ version: "1.0.1", status: "in_review", commit });
  const partner = await addPerson("approver");
  repository.commit(
    { "a/notes.txt": "Tidied again" },
    tidier.email,
    `Tidy\n\nCo-authored-by: A Partner <${partner.email}>`,
  );
  await sync();

  const review = (person: Person, version: string) =>
    execute(reviewVersion, person, { skill: "default/a", version, decision: "approve" });
  for (const version of ["1.0.1", "1.0.2"]) {
    for (const person of [author, tidier])
      await expect(review(person, version)).rejects.toThrow("You wrote part of this version");
  }
  await expect(review(partner, "1.0.2")).rejects.toThrow("You wrote part of this version");
  expect((await review(bystander, "1.0.2")).status).toBe("live");
});

test("deletions and renames are flagged and never applied, and a renamed skill keeps its gates", async () => {
  repository.commit(
    Object.fromEntries(
      ["deleted", "renamed", "moved", "broken", "both"].map((name) => [`${name}/SKILL.md`, skillMd(name)]),
    ),
  );
  await addSource();
  await execute(restrictRunners, owner, { skill: "default/renamed", people: [], roles: ["approver"] });
  const [admin, rules] = [await addPerson("admin"), [{ decision: "deny" } as const]];
  await execute(setSkillPolicy, admin, { skill: "default/renamed", rules });
  repository.commit({
    deleted: null,
    "renamed/SKILL.md": skillMd("fresh", "Quite new."),
    moved: null,
    "elsewhere/SKILL.md": skillMd("moved"),
    "broken/SKILL.md": "---\nname:",
    both: null,
    "other/SKILL.md": skillMd("other", "Does what both says, gladly."),
  });
  await sync();
  expect(await sync()).toMatchObject({ status: "failed", refused: 1 });

  expect(
    await Promise.all(["deleted", "renamed", "both", "moved", "broken", "fresh"].map(read)),
  ).toMatchObject([
    { status: "live", goneUpstream: true, source: { renamedTo: null } },
    { status: "live", goneUpstream: true, source: { renamedTo: "default/fresh" } },
    { status: "live", goneUpstream: true, source: { renamedTo: "default/other" } },
    { goneUpstream: false, source: { folder: "elsewhere" } },
    { goneUpstream: false },
    { runners: { roles: ["approver"] } },
  ]);
  expect(await execute(getSkillPolicy, admin, { skill: "default/fresh" })).toMatchObject({ rules });
  expect(await noticesTo(owner)).toEqual([
    "3 skills were deleted or renamed in their source",
    `Failed to sync ${server.url}`,
  ]);

  await execute(detachSkill, owner, { skill: "default/both" });
  repository.commit({ "deleted/SKILL.md": skillMd("deleted") });
  await sync();
  expect([await read("deleted"), await read("both")]).toMatchObject([
    { goneUpstream: false },
    { goneUpstream: false, source: null },
  ]);
});

test("a synced skill is edited at its source alone, and a source takes over no other skill", async () => {
  await publish(owner, { "SKILL.md": skillMd("mine", "By hand.") });
  await publish(owner, { "SKILL.md": skillMd("same") });
  repository.commit({ "mine/SKILL.md": skillMd("mine"), "same/SKILL.md": skillMd("same") });
  expect((await addSource()).results).toMatchObject([
    { error: expect.stringContaining("didn't come from this source") },
    { status: "unchanged", note: "The skill is now synced from this source." },
  ]);
  repository.commit({ "a-twin/SKILL.md": skillMd("same", "Another.") });
  expect((await sync()).results[0]).toMatchObject({
    path: "a-twin",
    error: expect.stringContaining("comes from the folder same"),
  });

  const changed = skillMd("same", "Does what same says, twice.");
  await expect(publish(owner, { "SKILL.md": changed })).rejects.toThrow("Edit it there");
  await expect(
    execute(editVersion, owner, { skill: "default/same", version: "1.0.0", path: "SKILL.md", text: changed }),
  ).rejects.toThrow("Edit it there");
  await expect(execute(removeSource, await addPerson("publisher"), { id })).rejects.toThrow(
    "owner or an admin",
  );
  await execute(removeSource, owner, { id });
  expect((await publish(owner, { "SKILL.md": changed })).status).toBe("live");
});

test("only an admin in the console names a server folder, which syncs while they are one", async () => {
  const [admin, folder] = [await addPerson("admin"), newFolder({ "a/SKILL.md": skillMd("a") })];
  for (const person of [owner, await addPerson("admin:default"), await throughToken(admin)]) {
    await expect(execute(createSource, person, { folder })).rejects.toMatchObject({ code: "forbidden" });
  }
  await addSource({ url: undefined, token: undefined, folder }, admin);
  writeFiles(folder, { "a/notes.txt": "More" });
  expect((await sync()).results).toMatchObject([{ version: "1.0.1" }]);
  await database().roleGrant.updateMany({ where: { userId: admin.id }, data: { role: "publisher" } });
  expect((await sync()).error).toContain("can no longer publish from it");
});

test("a sync keeps a skill's id when its slug would now be another, or its mirror gives way to the real folder", async () => {
  repository.commit({ "a/SKILL.md": skillMd("Отчёт"), ".agents/skills/tide/SKILL.md": skillMd("tide") });
  await addSource();
  repository.git("mv", "a", "report");
  repository.commit({ "report/more.txt": "More", "skills/tide/SKILL.md": skillMd("tide") });
  expect(await sync()).toMatchObject({
    status: "synced",
    goneUpstream: [],
    results: [
      { skill: "default/a", version: "1.0.1" },
      { skill: "default/tide", status: "unchanged" },
    ],
  });
});
