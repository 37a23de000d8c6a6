import { afterEach, beforeAll, expect, test, vi } from "vitest";

import { MCP_TOOLS } from "@/lib/features/agents/shared/mcp-tools";
import { setRoles } from "@/lib/features/identity/set-roles";
import { actorOfToken } from "@/lib/features/identity/shared/authenticate";
import { createToken } from "@/lib/features/identity/tokens/create-token";
import { revokeToken } from "@/lib/features/identity/tokens/revoke-token";
import { createSchedule } from "@/lib/features/schedules/create-schedule";
import { deleteExpiredUploads } from "@/lib/features/system/retention/jobs/delete-expired-uploads";
import { database } from "@/lib/platform/database/database";
import { sha256 } from "@/lib/platform/digest";
import { inMemory } from "@/lib/platform/files/content";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import { COMMAND_LINE, type Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { LIMITS } from "@/lib/platform/limits";
import { handleRequest } from "@/lib/surfaces/rest/handle-request";
import { tarGz } from "@/lib/testing/archives";
import { auditTrail, race, withDatabase } from "@/lib/testing/database";
import { addPerson, throughToken } from "@/lib/testing/people";
import { pythonSkill } from "@/lib/testing/runs";
import { addLiveSkill, work } from "@/lib/testing/skills";

import { createUploadLinks } from "../file-links/create-upload-links";
import { receiveUpload } from "../file-links/receive-upload";
import { openUploadLink } from "../file-links/shared/uploads";
import { startRun } from "../start-run";

const PAGE = "<script>alert(1)</script>";
let skill: string;

withDatabase("file");
beforeAll(async () => {
  const parameters = { source: { type: "string", format: "file" } };
  const code =
    'open("copy.html", "wb").write(open(request["source"], "rb").read())\nopen("other.txt", "w").write("Other")';
  skill = await addLiveSkill(pythonSkill({ parameters }, code));
});
afterEach(() => void vi.useRealTimers());

const send = (url: string, init?: RequestInit) => handleRequest(new Request(url, init));
const put = (url: string, body: BodyInit = PAGE, headers = {}) => send(url, { method: "PUT", body, headers });
const newAgent = async () => throughToken(await addPerson("operator"));
const uploadLink = async (agent: Person, name = "page.html") =>
  (await execute(createUploadLinks, agent, { names: [name] })).links[0]!.url;
const upload = async (agent: Person, body?: string) => (await put(await uploadLink(agent), body)).json();

async function downloadLinks(agent: Person, id: string, artifact?: string): Promise<string[]> {
  const { value } = await MCP_TOOLS.get("get_run")!.call(
    agent,
    { id, artifact },
    { maxBytes: 24_000, isMcp: true },
  );
  return (value.artifacts as { downloadUrl: string }[]).map(({ downloadUrl }) => downloadUrl);
}

async function copyPage(agent: Person) {
  return work(await execute(startRun, agent, { skill, input: { source: await upload(agent) } }));
}

test("a file goes in and out by links, each of which serves one file and leaves no trace", async () => {
  const agent = await newAgent();
  const link = await uploadLink(agent, "../机密.html");
  const source = await (await put(link)).json();
  expect(source).toEqual({ name: "机密.html", size: PAGE.length, sha256: sha256(PAGE) });
  expect((await put(link, "Another")).status).toBe(409);
  expect((await send(link)).status).toBe(405);

  const run = await work(await execute(startRun, agent, { skill, input: { source } }));
  const [copy = "", other = ""] = await downloadLinks(agent, run.id);
  const response = await send(copy);
  expect(await response.text()).toBe(PAGE);
  expect(Object.fromEntries(response.headers)).toMatchObject({
    "content-type": "application/octet-stream",
    "content-disposition": 'attachment; filename="copy.html"',
    "cache-control": "no-store, no-transform",
  });
  const found = await downloadLinks(agent, run.id, "oth");
  expect(await Promise.all(found.map(async (url) => (await send(url)).text()))).toEqual(["Other"]);
  const secretOf = (url: string) => url.slice(-40);
  expect((await send(other.replace(secretOf(other), secretOf(copy)))).status).toBe(404);
  expect((await put(copy)).status).toBe(405);

  const trail = await auditTrail();
  expect(trail.filter(({ action }) => action.startsWith("uploads."))).toMatchObject([
    { action: "uploads.createLinks", actor: agent.email, namespace: null },
    { action: "uploads.receive", actor: agent.email, refusal: null },
    { action: "uploads.receive", refusal: "conflict" },
  ]);
  const stored = JSON.stringify([trail, await database().upload.findMany()], (_, value) =>
    typeof value === "bigint" ? 0 : value,
  );
  for (const url of [link, copy]) expect(stored).not.toContain(secretOf(url));
});

test("a folder goes in as one archive, and only its token can use it", async () => {
  const parameters = { files: { type: "array", items: { type: "string", format: "file" } } };
  const code = 'return {path: open(path).read() for path in request["files"]}';
  const reader = await addLiveSkill(pythonSkill({ name: "reader", parameters }, code));
  const agent = await newAgent();
  const link = await uploadLink(agent, "文档/");
  const putArchive = async (entries: Parameters<typeof tarGz>[0]) =>
    put(link, new Uint8Array(await tarGz(entries)));
  expect((await put(link, "No archive")).status).toBe(422);
  expect((await putArchive({ "../a": "" })).status).toBe(422);
  expect((await putArchive({ a: { type: "symlink", linkname: "b" } })).status).toBe(422);
  const folder = await (await putArchive({ "./_rels/.rels": "r", "./a": "a", "./.env": "KEY=1" })).json();
  expect(folder).toMatchObject({ name: "文档/", size: 2 });

  const request = { skill: reader, input: { files: [folder] } };
  const run = await work(await execute(startRun, agent, request));
  expect(run.result?.data).toEqual({ "文档/_rels/.rels": "r", "文档/a": "a" });
  await expect(execute(startRun, await newAgent(), request)).rejects.toThrow(
    "is not a folder that this token uploaded",
  );
  await expect(execute(startRun, agent, { skill, input: { source: folder } })).rejects.toThrow(
    "Must be a single file",
  );
});

test("links end with their token, with its owner's rights, and after a few minutes", async () => {
  const owner = await addPerson("operator");
  const { id } = await copyPage(await throughToken(owner));
  const setRole = (role: "viewer" | "operator") =>
    execute(setRoles, COMMAND_LINE, { email: owner.email, roles: [role] });
  const endings: Record<string, (tokenId: string) => unknown> = {
    nothing: () => {},
    revoked: (id) => execute(revokeToken, owner, { id }),
    expired: (id) => database().apiToken.update({ where: { id }, data: { expiresAt: new Date(0) } }),
    demoted: () => setRole("viewer"),
    late: () => vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 15 * 60_000 + 1000 }),
  };
  const statuses: Record<string, number[]> = {};
  for (const [name, end] of Object.entries(endings)) {
    await setRole("operator");
    const agent = await throughToken(owner);
    const [up, [down = ""]] = [await uploadLink(agent), await downloadLinks(agent, id)];
    await end(agent.token!.id);
    statuses[name] = [(await put(up)).status, (await send(down)).status];
  }
  expect(statuses).toEqual({
    nothing: [200, 200],
    revoked: [404, 404],
    expired: [404, 404],
    demoted: [403, 403],
    late: [404, 404],
  });
});

test("one of two uploads at once wins, and none does if the token is revoked meanwhile", async () => {
  const agent = await newAgent();
  const open = async () => openUploadLink((await uploadLink(agent)).slice(-40));
  const { holder, id } = await open();
  const sending = (text: string) => () =>
    execute(receiveUpload, holder, { id, read: async () => inMemory(Buffer.from(text)) });
  const { won, lost } = await race("uploads", [sending("a"), sending("b")]);
  expect([won.length, lost]).toEqual([1, ["conflict"]]);

  const slow = await open();
  const read = () =>
    execute(revokeToken, agent, { id: agent.token!.id }).then(() => inMemory(Buffer.from("c")));
  await expect(execute(receiveUpload, holder, { id: slow.id, read })).rejects.toMatchObject({
    code: "not_found",
  });
});

test("a refused upload leaves its link usable, and limits are named", async () => {
  const agent = await newAgent();
  const link = await uploadLink(agent);
  const tooLarge = await put(link, PAGE, { "content-length": String(LIMITS.runInputFileBytes + 1) });
  expect((await tooLarge.json()).detail).toBe("The upload is larger than the limit of 50 MB.");
  expect((await (await put(link, new FormData())).json()).detail).toContain("curl -T FILE URL");
  expect((await put(link)).status).toBe(200);

  await database().upload.updateMany({
    where: { tokenId: agent.token!.id },
    data: { size: LIMITS.keptUploadBytes },
  });
  expect((await upload(agent)).detail).toContain("500 MB at a time");
  await expect(uploadLink(agent, "a\n")).rejects.toThrow("names.0: This is not a valid file name");
  const person = await addPerson("operator");
  await expect(uploadLink(person)).rejects.toThrow("require an API token");
  const reader = await actorOfToken((await execute(createToken, person, { name: "r", scope: "read" })).token);
  await expect(uploadLink(reader as Person)).rejects.toMatchObject({ code: "forbidden" });
});

test("an upload serves only its own token's runs, and is deleted when it expires", async () => {
  const [agent, stranger] = [await newAgent(), await newAgent()];
  const input = { source: await upload(agent, "<p>Nobody else has this.</p>") };
  const blobs = () => database().blob.count({ where: { hash: input.source.sha256 } });
  const unknown = "page.html is not a recent upload";
  await expect(execute(startRun, stranger, { skill, input })).rejects.toThrow(unknown);
  const schedule = { name: "Daily", skill, input, cron: "0 9 * * *", timeZone: "UTC" };
  await expect(execute(createSchedule, agent, schedule)).rejects.toThrow(unknown);

  const where = { tokenId: agent.token!.id };
  await runJob(deleteExpiredUploads);
  expect(await blobs()).toBe(1);
  expect(await database().upload.updateMany({ where, data: { expiresAt: new Date(0) } })).toEqual({
    count: 1,
  });
  await expect(execute(startRun, agent, { skill, input })).rejects.toThrow(unknown);
  await runJob(deleteExpiredUploads);
  expect([await database().upload.count({ where }), await blobs()]).toEqual([0, 0]);
});
