import { expect, test } from "vitest";

import { configureNamespace } from "@/lib/features/identity/namespaces/configure-namespace";
import { getSkill } from "@/lib/features/registry/catalog/get-skill";
import { reviewVersion } from "@/lib/features/registry/reviews/review-version";
import { database } from "@/lib/platform/database/database";
import { COMMAND_LINE, type Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { race, withDatabase } from "@/lib/testing/database";
import { skillMd } from "@/lib/testing/files";
import { addPerson } from "@/lib/testing/people";
import { noticesTo, notificationsIn, publish } from "@/lib/testing/skills";

import { createDraft } from "../../drafts/create-draft";
import { editSkill } from "../../drafts/edit-skill";
import { publishDraft } from "../../drafts/publish-draft";
import { saveDraftFile } from "../../drafts/save-draft-file";
import { commentOnProposal } from "../comment-on-proposal";
import { declineProposal } from "../decline-proposal";
import { diffDraft } from "../diff-draft";
import { getProposal } from "../get-proposal";
import { listProposals } from "../list-proposals";
import { proposeDraft } from "../propose-draft";
import { reopenProposal } from "../reopen-proposal";
import { withdrawProposal } from "../withdraw-proposal";

withDatabase();

const skill = "default/notes";
const SUBJECT = `a change to ${skill}`;

const write = (person: Person, id: string, line: string) =>
  execute(saveDraftFile, person, { id, path: "SKILL.md", text: `${skillMd("notes")}${line}\n` });

async function proposeChange(proposer: Person) {
  const owner = await addPerson("publisher");
  await publish(owner, { "SKILL.md": skillMd("notes") });
  const { id } = await execute(editSkill, proposer, { skill });
  const propose = () =>
    execute(proposeDraft, proposer, { id, title: "Add a step", description: "It is missing." });
  await expect(propose()).rejects.toThrow("no changes to propose");
  const { digest } = await write(proposer, id, "List the actions.");
  await expect(execute(diffDraft, owner, { id })).rejects.toMatchObject({ code: "not_found" });
  await propose();
  await propose();
  return { owner, id, digest };
}

const waitingFor = async (person: Person) => (await execute(listProposals, person, { forMe: true })).total;

test("a viewer proposes a change, and its owner discusses it, edits it and accepts what they saw", async () => {
  const [viewer, stranger, colleague] = [
    await addPerson("viewer"),
    await addPerson("operator"),
    await addPerson("publisher"),
  ];
  const { owner, id, digest } = await proposeChange(viewer);
  expect(await Promise.all([owner, colleague, viewer].map(waitingFor))).toEqual([1, 0, 0]);
  expect((await execute(listProposals, stranger, { skill })).total).toBe(0);
  await expect(execute(commentOnProposal, stranger, { id, text: "Hi" })).rejects.toMatchObject({
    code: "not_found",
  });
  await expect(execute(publishDraft, viewer, { id, digest })).rejects.toMatchObject({ code: "forbidden" });
  expect(await execute(diffDraft, owner, { id })).toMatchObject({
    digest,
    files: [{ path: "SKILL.md", hunks: [{ lines: expect.arrayContaining(["+List the actions."]) }] }],
  });

  for (const _ of [1, 2]) await execute(commentOnProposal, owner, { id, text: "With <b>names</b>?" });
  await write(viewer, id, "List the actions, by name.");
  await expect(execute(publishDraft, owner, { id, digest })).rejects.toThrow(
    "has changed since you opened it",
  );
  await write(owner, id, "List who");
  await write(viewer, id, "List who does");
  const last = await write(owner, id, "List who does what.");
  const { version, status } = await execute(publishDraft, owner, {
    id,
    digest: last.digest,
    reason: "Thank you",
  });

  expect(status).toBe("live");
  expect((await execute(getSkill, stranger, { skill })).versions).toMatchObject([
    { version, publisher: owner.name, proposer: viewer.name },
    { proposer: null },
  ]);
  expect(await notificationsIn({ userId: viewer.id })).toMatchObject([
    { title: `${owner.name} commented on the proposal for ${SUBJECT}`, body: "With <b>names</b>?" },
    { title: `${owner.name} edited the files of the proposal for ${SUBJECT}` },
    { title: `${owner.name} accepted the proposal for ${SUBJECT}`, body: "Thank you", readAt: null },
  ]);
  expect(await noticesTo(owner)).toEqual([
    `${viewer.name} proposed ${SUBJECT}`,
    `${viewer.name} edited the files of the proposal for ${SUBJECT}`,
  ]);
  expect([await noticesTo(colleague), await waitingFor(owner)]).toEqual([[], 0]);
  await expect(execute(reopenProposal, viewer, { id })).rejects.toThrow("already been accepted");
});

test("guarantee 4: nobody who proposed, edited or accepted a change can review it", async () => {
  const [proposer, editor, reviewer] = [
    await addPerson("approver"),
    await addPerson("publisher", "approver"),
    await addPerson("approver"),
  ];
  const { id } = await proposeChange(proposer);
  await execute(configureNamespace, COMMAND_LINE, { name: "default", reviewAll: true });
  await execute(commentOnProposal, reviewer, { id, text: "A comment is not an edit." });
  await expect(write(reviewer, id, "Mine")).rejects.toMatchObject({ code: "forbidden" });
  const { digest } = await write(editor, id, "List every action.");
  const admin = await addPerson("admin");
  const { version, status } = await execute(publishDraft, admin, { id, digest });
  expect(status).toBe("in_review");

  const review = (person: Person) => execute(reviewVersion, person, { skill, version, decision: "approve" });
  for (const author of [proposer, editor, admin])
    await expect(review(author)).rejects.toThrow("someone else must review it");
  expect((await review(reviewer)).status).toBe("live");
  expect((await noticesTo(proposer)).at(-1)).toBe(`${reviewer.name} approved ${skill}@${version}`);
});

test("a proposal is declined or withdrawn with a reason, can be reopened, and is decided once", async () => {
  const viewer = await addPerson("viewer");
  const { owner, id, digest } = await proposeChange(viewer);
  await expect(execute(declineProposal, owner, { id, reason: " " })).rejects.toMatchObject({
    code: "invalid_input",
  });
  await expect(execute(withdrawProposal, owner, { id })).rejects.toThrow("Only the proposer");
  await expect(execute(proposeDraft, owner, { id, title: "Mine" })).rejects.toThrow("Only the proposer");
  await execute(declineProposal, owner, { id, reason: "Too vague" });
  expect((await notificationsIn({ userId: viewer.id })).at(-1)).toMatchObject({ body: "Too vague" });
  await expect(write(viewer, id, "More")).rejects.toThrow("has been closed");
  await expect(execute(publishDraft, owner, { id, digest })).rejects.toThrow("has been closed");

  await execute(reopenProposal, viewer, { id });
  await execute(withdrawProposal, viewer, { id, reason: "Not needed" });
  expect((await execute(listProposals, owner, { skill, open: false })).items).toMatchObject([
    { status: "withdrawn" },
  ]);
  await execute(reopenProposal, viewer, { id });
  await execute(proposeDraft, viewer, { id, title: "Add a clear step" });
  const { lost } = await race<unknown>("drafts", [
    () => execute(publishDraft, owner, { id, digest }),
    () => execute(withdrawProposal, viewer, { id }),
  ]);
  expect(lost).toHaveLength(1);
  const { events, status } = (await execute(getProposal, viewer, { id }))!;
  expect(events.map(({ kind }) => kind).join(" ")).toBe(
    `proposed declined reopened withdrawn reopened described ${status}`,
  );
});

test("publishers are asked about a new skill, and about one whose owner can't publish any more", async () => {
  const [viewer, publisher] = [await addPerson("viewer"), await addPerson("publisher")];
  const { owner } = await proposeChange(viewer);
  await database().roleGrant.updateMany({ where: { userId: owner.id }, data: { role: "viewer" } });
  expect(await waitingFor(publisher)).toBe(1);

  const propose = async (name: string) => {
    const draft = await execute(createDraft, viewer, { namespace: "default", name });
    await execute(proposeDraft, viewer, { id: draft.id, title: name });
    return draft;
  };
  await expect(propose("notes")).rejects.toThrow("already exists");
  const draft = await propose("agenda");
  expect(await noticesTo(publisher)).toEqual([`${viewer.name} proposed a new skill in default`]);
  await execute(publishDraft, publisher, draft);
  expect(
    (await execute(listProposals, viewer, { skill: "default/agenda", open: false })).items,
  ).toMatchObject([{ status: "accepted" }]);
  expect((await execute(diffDraft, viewer, { id: draft.id })).files).toContainEqual(
    expect.objectContaining({ path: "SKILL.md", change: "added" }),
  );
});
