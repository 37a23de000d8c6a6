import { expect, test } from "vitest";

import { conflictOf, DraftSession, type Send } from "@/components/draft/draft-session";
import { findConflict } from "@/lib/engine/bundle/editing/merge-text";
import { configureSkill } from "@/lib/features/registry/catalog/configure-skill";
import { getFile } from "@/lib/features/registry/catalog/get-file";
import { getSkill } from "@/lib/features/registry/catalog/get-skill";
import { reviewVersion } from "@/lib/features/registry/reviews/review-version";
import { currentCatalog } from "@/lib/features/registry/shared/catalog";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { LIMITS } from "@/lib/platform/limits";
import { handleRequest } from "@/lib/surfaces/rest/handle-request";
import { race, sql, withDatabase } from "@/lib/testing/database";
import { addNamespace, addPerson, reload, tokenFor } from "@/lib/testing/people";
import { publish } from "@/lib/testing/skills";

import { diffDraft } from "../../proposals/diff-draft";
import { proposeDraft } from "../../proposals/propose-draft";
import { checkDraft } from "../check-draft";
import { createDraft } from "../create-draft";
import { editSkill } from "../edit-skill";
import { getDraft } from "../get-draft";
import { getDraftFile } from "../get-draft-file";
import { listDrafts } from "../list-drafts";
import { moveDraftFile } from "../move-draft-file";
import { publishDraft } from "../publish-draft";
import { removeDraftFile } from "../remove-draft-file";
import { saveDraftFile } from "../save-draft-file";
import { updateDraft } from "../update-draft";
import { uploadDraftFile } from "../upload-draft-file";

withDatabase();

const [skill, namespace, path] = ["default/memo", "default", "SKILL.md"];
const memo = (...lines: string[]) =>
  `---\nname: memo\ndescription: Writes an office memo to the staff.\n---\n\n${lines.join("\n\n")}\n`;
const textOf = async (person: Person, id: string, file = path) =>
  (await execute(getDraftFile, person, { id, path: file })).text!;
const publishAs = async (person: Person, id: string) =>
  execute(publishDraft, person, { id, digest: (await execute(getDraft, person, { id })).digest });
const refusal = (key: string) => ({ reason: { key } });

test("a draft is private, is checked as it is written, and is published only by a publisher who has read it", async () => {
  const [viewer, owner] = [await addPerson("viewer"), await addPerson("publisher", "approver")];
  const examples = ["预订会议室", "write an office memo to the staff"];
  const start = { namespace, name: "memo", description: "Books a meeting room. 预订会议室。", examples };
  const { id } = await execute(createDraft, { ...viewer, language: "zh-CN" }, start);
  expect(await textOf(viewer, id)).toContain("## 步骤");
  await expect(execute(getDraft, await addPerson("admin"), { id })).rejects.toMatchObject({
    code: "not_found",
  });
  expect((await execute(listDrafts, owner, {})).items).toEqual([]);
  await expect(publishAs(viewer, id)).rejects.toMatchObject({ code: "forbidden" });

  await execute(proposeDraft, viewer, { id, title: "Rooms" });
  await publish(owner, { [path]: memo("Address the memo to the staff of the office.") });
  const { problem, report } = await execute(checkDraft, viewer, { id });
  expect(problem).toContain("default/memo already exists");
  expect(report!.examples.map(({ reaches }) => reaches)).toEqual([report!.skill, skill]);
  expect(report!.neighbours).toMatchObject([{ skill }]);
  expect(report!.findings.map(({ rule }) => rule)).toContain("description-when");
  const { size } = (await currentCatalog()).index;
  await execute(checkDraft, viewer, { id });
  expect((await currentCatalog()).index.size).toBe(size);

  await sql("UPDATE namespaces SET review_all = true");
  await expect(publishAs(owner, id)).rejects.toMatchObject(refusal("new_skill_exists"));
  const { digest } = await execute(getDraft, owner, { id });
  const editor = await addPerson("publisher", "approver");
  await execute(saveDraftFile, editor, {
    id,
    path,
    text: (await textOf(viewer, id)).replace('"memo"', "rooms"),
  });
  await expect(execute(publishDraft, owner, { id, digest })).rejects.toMatchObject(refusal("draft_changed"));
  const published = await publishAs(owner, id);
  expect(published).toMatchObject({ skill: "default/rooms", version: "1.0.0", status: "in_review" });
  await expect(
    execute(reviewVersion, editor, { skill: published.skill, version: "1.0.0", decision: "approve" }),
  ).rejects.toMatchObject(refusal("review_own_changes"));
  expect(await textOf(viewer, id)).toContain("name: rooms");
  const next = await execute(editSkill, owner, { skill: published.skill });
  expect(await execute(getDraft, owner, { id: next.id })).toMatchObject({ isBaseInReview: true });
  await expect(execute(saveDraftFile, viewer, { id, path, text: "" })).rejects.toMatchObject(
    refusal("draft_published"),
  );
});

test("an overtaken draft is merged forward, and never undoes the newer version", async () => {
  const owner = await addPerson("publisher");
  const others = { "gone.md": "a", "both.md": "a", "logo.png": "\0a", "crlf.txt": "a\r\nb\r\n" };
  await publish(owner, { [path]: memo("One.", "Two.", "Three."), ...others });
  const { id } = await execute(editSkill, owner, { skill });
  expect(await execute(editSkill, owner, { skill })).toMatchObject({ id });
  await expect(publishAs(owner, id)).rejects.toMatchObject(refusal("draft_unchanged"));
  const edits = {
    [path]: memo("Mine.", "Two.", "Three."),
    "gone.md": "mine",
    "both.md": "mine",
    "crlf.txt": "A\nb\n",
  };
  for (const [file, text] of Object.entries(edits))
    await execute(saveDraftFile, owner, { id, path: file, text });
  const logo = await execute(getDraftFile, owner, { id, path: "logo.png" });
  const upload = (replaces?: string) =>
    execute(uploadDraftFile, owner, {
      id,
      path: "logo.png",
      replaces,
      rawBody: new Blob(["\0mine"]).stream(),
    });
  await expect(upload()).rejects.toMatchObject(refusal("draft_file_exists"));
  await upload(logo.hash);
  await expect(
    execute(removeDraftFile, owner, { id, path: "logo.png", hash: logo.hash }),
  ).rejects.toMatchObject(refusal("draft_file_changed"));

  await publish(owner, {
    [path]: memo("One.", "Two.", "Theirs."),
    "both.md": "theirs",
    "logo.png": "\0theirs",
    "crlf.txt": others["crlf.txt"],
    "new.md": "n",
  });
  await expect(publishAs(owner, id)).rejects.toMatchObject(refusal("draft_overtaken"));
  const { conflicts } = await execute(updateDraft, owner, { id });
  expect(conflicts.toSorted()).toEqual([
    "both.md",
    "gone.md",
    expect.stringMatching(/^logo\.draft-\w+\.png$/),
  ]);
  expect(findConflict(await textOf(owner, id, "both.md"))).toMatchObject({
    first: "theirs\n",
    second: "mine\n",
  });
  for (const file of conflicts) {
    await expect(publishAs(owner, id)).rejects.toMatchObject(refusal("draft_has_conflict"));
    if (file === "both.md") await execute(saveDraftFile, owner, { id, path: file, text: "ours" });
    else await execute(moveDraftFile, owner, { id, path: file, to: file });
  }
  const { version } = await publishAs(owner, id);
  const read = async (file: string) => (await execute(getFile, owner, { skill, version, path: file })).text;
  expect(await Promise.all([path, "new.md", "gone.md", "crlf.txt"].map(read))).toEqual([
    memo("Mine.", "Two.", "Theirs."),
    "n",
    "mine",
    "A\r\nb\r\n",
  ]);
});

test("a small edit doesn't release a held version's changes unseen", async () => {
  const owner = await addPerson("publisher");
  await publish(owner, { [path]: memo("One.") });
  const { version } = await publish(
    owner,
    { [path]: memo("One."), "unreleased.md": "Not yet." },
    { hold: true },
  );
  const ofLive = await execute(editSkill, owner, { skill });
  expect(await execute(getDraft, owner, { id: ofLive.id })).toMatchObject({
    baseVersion: "1.0.0",
    overtakenBy: null,
    omittedVersion: version,
  });

  const { id } = await execute(editSkill, owner, { skill, version });
  await execute(saveDraftFile, owner, { id, path, text: memo("One!") });
  expect(await execute(diffDraft, owner, { id })).toMatchObject({
    from: "1.0.0",
    files: [{ path }, { path: "unreleased.md" }],
  });
  expect(await publishAs(owner, id)).toMatchObject({ status: "held" });
});

test("a server-only skill's files reach no draft of someone who may not read them", async () => {
  await addNamespace("other", "open");
  const [admin, viewer] = [await addPerson("admin"), await addPerson("viewer")];
  await publish(admin, { [path]: memo("Open."), "notes.md": "Secret." });
  const early = await execute(editSkill, viewer, { skill });
  await execute(configureSkill, admin, { skill, serverOnly: true });
  const copy = { namespace, name: "memo copy", copyOf: skill };
  await expect(execute(createDraft, viewer, copy)).rejects.toMatchObject(refusal("files_server_only"));
  await expect(execute(editSkill, viewer, { skill })).rejects.toMatchObject(refusal("files_server_only"));
  await expect(execute(updateDraft, viewer, { id: early.id })).rejects.toMatchObject({ code: "not_found" });
  expect((await execute(listDrafts, viewer, {})).items).toEqual([]);
  await expect(
    execute(createDraft, await reload(admin), { ...copy, namespace: "other" }),
  ).rejects.toMatchObject(refusal("copy_server_only"));
  await publishAs(admin, (await execute(createDraft, admin, copy)).id);
  expect(await execute(getSkill, admin, { skill: "default/memo-copy" })).toMatchObject({
    settings: { serverOnly: true },
    files: { length: 2 },
  });
});

test("paths, sizes and the number of drafts are limited", async () => {
  const viewer = await addPerson("viewer");
  const create = () => execute(createDraft, viewer, { namespace, name: "a", template: "python" });
  const { id } = await create();
  expect((await execute(checkDraft, viewer, { id })).problem).toBeNull();
  for (const bad of ["../a", "/a", "a//b", ".env", "a\\b", "SKILL.md/a", "tests"])
    await expect(execute(saveDraftFile, viewer, { id, path: bad, text: "" })).rejects.toMatchObject({
      code: expect.stringMatching(/^invalid_/),
    });
  const rawBody = new Blob([new Uint8Array(LIMITS.draftBytes)]).stream();
  await expect(execute(uploadDraftFile, viewer, { id, path: "big", rawBody })).rejects.toMatchObject(
    refusal("draft_too_large"),
  );
  await sql(`INSERT INTO drafts (id, namespace, author_id, name, digest)
    SELECT n, namespace, author_id, name, digest FROM drafts, generate_series(3, ${LIMITS.openDrafts}) n`);
  expect((await race("drafts", [create, create])).lost).toEqual(["conflict"]);
});

test("two tabs lose nothing, even when one goes on typing or an answer is lost", async () => {
  const viewer = await addPerson("viewer");
  const headers = { authorization: `Bearer ${await tokenFor(viewer)}`, "content-type": "application/json" };
  let afterSave = () => true;
  const send: Send = async (route, request) => {
    const response = await handleRequest(
      new Request(`http://localhost/api/v1${route}`, { ...request, headers }),
    );
    if (request?.method === "PUT" && !afterSave())
      return { ok: false, problem: { code: "internal", detail: "Lost" } };
    const answer = (await response.json()) as never;
    return response.ok ? { ok: true, value: answer } : { ok: false, problem: answer };
  };
  const { id } = await execute(createDraft, viewer, { namespace, name: "memo" });
  await execute(saveDraftFile, viewer, { id, path, text: memo("One.", "Two.", "Three.") });
  const draft = await execute(getDraft, viewer, { id });
  const [left, right] = [new DraftSession(draft, send), new DraftSession(draft, send)];
  const shown = (tab: DraftSession) => tab.state.files.get(path)!.text!;
  const type = (tab: DraftSession, old: string, typed: string) =>
    tab.edit(path, shown(tab).replace(old, typed));
  await Promise.all([left.open(path), right.open(path)]);

  type(left, "One.", "Left.");
  await left.sync();
  type(right, "Three.", "Ri");
  afterSave = () => (type(right, "Ri", "Rig"), true);
  expect(await right.sync()).toBe(false);
  afterSave = () => (type(right, "Rig", "Right."), false);
  expect(await right.sync()).toBe(false);
  afterSave = () => true;
  expect([await right.sync(), await left.sync()]).toEqual([true, true]);
  expect([shown(left), shown(right)]).toEqual(Array(2).fill(memo("Left.", "Two.", "Right.")));
  expect(left.state.changedElsewhere).toEqual([path]);

  type(left, "Two.", "左");
  type(right, "Two.", "右");
  await Promise.all([left.sync(), right.sync()]);
  const { first, second } = findConflict(await textOf(viewer, id))!;
  expect([first, second].toSorted()).toEqual(["右\n", "左\n"]);
  expect((await left.change("/upload?path=a%2Fb.bin", { method: "PUT", body: "\0" })).ok).toBe(true);
  expect(left.state.draft.files).toMatchObject([
    { path, hasConflict: true },
    { path: "a/b.bin", size: 1 },
  ]);

  // Each goes on in their own text, and a choice drops nothing that its maker hasn't seen.
  type(right, "右", "右边");
  await right.sync();
  await left.resolve(path, first === "左\n" ? "first" : "second");
  expect([shown(left), shown(right)]).toEqual(["左", "右边"].map((own) => memo("Left.", own, "Right.")));
  expect(Object.values(conflictOf(left.state.files.get(path)!)!)).toContain("右边\n");
  await left.resolve(path, "both");
  await right.sync();
  expect(shown(right)).toMatch(/Left.\n\n(左\n右边|右边\n左)\n\nRight/);

  type(right, "Right.", "Unseen.");
  await right.sync();
  expect((await left.remove(path)).ok).toBe(false);
  type(left, "Left.", "Just typed.");
  expect((await left.remove(path)).ok).toBe(true);
});
