import { text } from "node:stream/consumers";

import { WITHOUT_LANDLOCK } from "@/lib/testing/command-line";
import { echoSkill } from "@/lib/testing/files";
import { query } from "@/lib/testing/postgres";

import {
  api,
  button,
  drop,
  emailOf,
  expect,
  link,
  open,
  runStatus,
  submit,
  test,
  visit,
  writeFolder,
} from "./fixtures";

test("a request expires with a notice, is asked again in one click, and is rejected with a reason", async ({
  instance,
  databaseUrl,
  signInAs,
}) => {
  await instance.serve();
  const [operator, approver] = [await signInAs("Olly", "operator"), await signInAs("Avery", "approver")];
  const input = { to: [emailOf("Avery")], subject: "Lunch", message: "At noon\u202E" };
  await api(operator, "/runs", { skill: "examples/announcement-sender", input });

  await query(databaseUrl, "UPDATE approvals SET expires_at = now() - interval '1 second'");
  await expect.poll(async () => (await api(operator, "/notifications")).unread).toBe(1);
  await visit(operator, "/notifications");
  await link(operator, "Your request to run examples/announcement-sender expired").click();
  await button(operator, "Request again").click();
  await expect(runStatus(operator)).toHaveText("Needs approval");

  await visit(approver, "/approvals");
  await expect(approver.getByRole("link", { name: "Approvals 1" })).toBeVisible();
  await link(approver, /Send “Lunch”/).click();
  // In the input, and in the preview of the message.
  await expect(approver.getByText("At noon‹U+202E›")).toHaveCount(2);
  await button(approver, "Reject").click();
  await expect(approver.getByText("A reason is required to reject")).toBeVisible();
  await approver.getByLabel("Reason").fill("It hides a character");
  await button(approver, "Reject").click();
  await expect(operator.getByText("“It hides a character”")).toBeVisible();
  await expect(approver.getByRole("link", { name: "Approvals", exact: true })).toBeVisible();
});

test("long numbers and the order of keys survive the form, the run's page and the command line", async ({
  instance,
  signInAs,
}) => {
  await instance.serve();
  const page = await signInAs("Pat", "publisher");
  const parameters = { id: { anyOf: [{ type: "integer" }, { type: "null" }] }, totals: { type: "object" } };
  const folder = writeFolder("echo", echoSkill({ parameters }));
  await visit(page, "/publish");
  await drop(page, folder);
  await link(page, "default/echo@1.0.0").click();
  await link(page, "Run").click();
  const [id, totals] = ["1234567890123456789012", '{"1042":1.000000000000000001,"7":2}'];
  await page.getByLabel(/^id/).fill(id);
  await page.getByLabel(/^totals/).fill(totals);
  await button(page, "Run").click();
  await expect(runStatus(page)).toHaveText("Succeeded");
  await expect(page.getByRole("main")).toContainText(
    /"id": 1234567890123456789012,\s+"totals": \{\s+"1042": 1.000000000000000001,\s+"7"/,
  );
  await link(page, "Edit input").click();
  await expect(page.getByLabel(/^id/)).toHaveValue(id);
  await expect(page.getByLabel(/^totals/)).toHaveValue(/"1042": 1.000000000000000001,\s+"7"/);

  const input = `{"id":${id},"totals":${totals}}`;
  const token = { SKILLYARD_TOKEN: await instance.tokenFor(emailOf("Pat")) };
  for (const skill of ["default/echo", folder])
    expect((await instance.run(["run", skill, "--input", input, "--json"], token)).stdout).toContain(
      `"data":${input}`,
    );
});

test("a long run shows its log as it goes, and can be cancelled", async ({ instance, signInAs }) => {
  await instance.serve();
  const page = await signInAs("Pat", "publisher");
  const code =
    "export const main = ({ word }) => new Promise(() => { let n = 0; setInterval(() => console.log(word, ++n), 300); });";
  await visit(page, "/publish");
  await drop(
    page,
    writeFolder(
      "ticker",
      echoSkill({ executor: { entrypoint: "index.mjs:main", timeout_seconds: 300 } }, code),
    ),
  );
  await link(page, "default/echo@1.0.0").click();
  await link(page, "Run").click();
  await button(page, "Edit as JSON").click();
  await page.getByLabel("Input as JSON").fill('{"word": "tick"');
  await button(page, "Run").click();
  await expect(page.getByText("The input is not valid JSON")).toBeVisible();
  await page.getByLabel("Input as JSON").fill('{"word": "tick"}');
  await button(page, "Run").click();

  await expect(page.getByText("tick 8")).toBeVisible();
  await expect(runStatus(page)).toHaveText("Running");
  await button(page, "Cancel run").click();
  await expect(runStatus(page)).toHaveText("Cancelled");
});

test("with no sandbox, a banner gives the cause and the remedy", async ({ instance, signInAs }) => {
  await instance.serve({ worker: false });
  await instance.start(["worker"], {}, WITHOUT_LANDLOCK);
  const page = await signInAs("Olly", "operator");
  await visit(page, "/skills");
  await expect(page.getByRole("region", { name: "Sandbox" })).toHaveText(
    /Skills can't run on this instance.*not support Landlock.*Linux 5\.13 or newer/,
  );
  await link(page, "word-counter").click();
  await expect(button(page, "Run")).toBeDisabled();
});

test("the form stops on a refused file, sends a large one once despite a lost response and a reload, and its artifact is downloaded", async ({
  instance,
  signInAs,
}) => {
  await instance.serve();
  const page = await signInAs("Pat", "publisher");
  const script = 'import os, sys\nopen("大小.txt", "w").write(str(os.path.getsize(sys.argv[1])))';
  await visit(page, "/publish");
  await drop(page, writeFolder("measure", { "SKILL.md": "Measures a file.", "scripts/measure.py": script }));
  await expect(link(page, "default/measure@1.0.0")).toBeVisible();

  await visit(page, "/skills/default/measure/run");
  await page.getByLabel("args").fill("数据.bin");
  await expect(page.getByText("Up to 50 MB")).toBeVisible();
  const tooLarge = writeFolder("too-large", { "huge.bin": Buffer.alloc(50_000_001) });
  await page.getByLabel("files").setInputFiles(`${tooLarge}/huge.bin`);
  await button(page, "Run").click();
  await expect(page.getByRole("main").getByRole("alert")).toHaveText(
    "huge.bin is larger than the limit of 50 MB.",
  );
  // From the disk, since Playwright takes many seconds to hand a page so many bytes.
  const folder = writeFolder("large", { "数据.bin": Buffer.alloc(20_000_000) });
  await page.getByLabel("files").setInputFiles(`${folder}/数据.bin`);
  await expect(page.getByText("Selected: 数据.bin")).toBeVisible();
  await page.route("**/api/v1/runs", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await button(page, "Run").click();
  await expect(page.getByText("The server didn't respond")).toBeVisible();
  await open(page, "/skills/default/measure/run");
  await page.getByLabel("args").fill("数据.bin");
  await page.getByLabel("files").setInputFiles(`${folder}/数据.bin`);
  await expect(page.getByText("Selected: 数据.bin")).toBeVisible();
  await button(page, "Run").click();
  await expect(runStatus(page)).toHaveText("Succeeded");
  expect((await api(page, "/runs")).items).toHaveLength(1);
  const [download] = await Promise.all([page.waitForEvent("download"), link(page, "大小.txt").click()]);
  expect(await text(await download.createReadStream())).toBe("20000000");
  await link(page, "Edit input").click();
  await expect(page.getByText("Selected: 数据.bin")).toBeVisible();

  await page
    .locator("input[webkitdirectory]")
    .setInputFiles(writeFolder("unpacked", { "_rels/.rels": "", "[a].xml": "" }));
  await expect(page.getByText("Selected: 数据.bin, unpacked/ (2 files)")).toBeVisible();
  await page.getByText("Add to a task").click();
  await page.getByLabel("Task", { exact: true }).fill("report");
  await page.getByLabel("Use the workspace").check();
  await button(page, "Run").click();
  await expect(runStatus(page)).toHaveText("Succeeded");
  await link(page, "report").click();
  await expect(link(page, "Download all")).toBeVisible();
  await expect(link(page, "unpacked/_rels/.rels")).toBeVisible();
  await button(page, "Empty workspace").click();
  await submit(page, "Empty workspace").click();
  await expect(page.getByText("No files yet. Files appear here")).toBeVisible();
});
