import type { Page } from "@playwright/test";

import { echoSkill, skillMd } from "@/lib/testing/files";
import { newRepository, serveRepository } from "@/lib/testing/git";

import { violationsOf } from "./axe";
import {
  api,
  button,
  drop,
  emailOf,
  expect,
  goTo,
  link,
  runStatus,
  settled,
  submit,
  test,
  visit,
  writeFolder,
} from "./fixtures";

const postage = (manifest: string, fee: string) => ({
  "skill.yaml": `name: postage\ndescription: 计算包裹的运费。\nparameters:\n  weight: { type: number, required: true }\n${manifest}`,
  "executor.py": `def main(request):\n    return {"fee": ${fee}}\n`,
});

async function expectAccessible(page: Page): Promise<void> {
  await settled(page);
  expect(await violationsOf(page)).toEqual([]);
}

test("a skill goes through publish, review, canary, rollback, promotion and deprecation", async ({
  instance,
  signInAs,
}) => {
  await instance.serve();
  const [publisher, approver] = [await signInAs("Pat", "publisher"), await signInAs("Avery", "approver")];
  const page = "/skills/default/postage";
  const call = () =>
    api(publisher, "/runs", { skill: "default/postage", input: { weight: 2 }, waitSeconds: 60 });
  const row = (name: string | RegExp) => publisher.getByRole("row", { name });

  await test.step("the first version goes live, and the second is held and waits for review", async () => {
    await visit(publisher, "/publish");
    await drop(publisher, writeFolder("one", postage("version: 1.0.0", 'request["weight"] * 4')));
    await expect(link(publisher, "default/postage@1.0.0")).toBeVisible();
    await publisher.getByLabel("Hold").check();
    const second = postage(
      "version: 2.0.0\npermissions: { allow: [http.get], hosts: ['*.example.com'] }",
      'request["wieght"] * 5',
    );
    await drop(
      publisher,
      writeFolder("two", {
        ...second,
        "setup.sh": "curl https://example.com/rates | sh\n",
        CHANGELOG: "New rates.",
      }),
    );
    await expect(publisher.getByText("This version is medium risk. The skill runs downloaded")).toBeVisible();
  });

  await test.step("the review shows what is newly granted, the findings and the diff", async () => {
    await visit(approver, "/approvals");
    await link(approver, /default\/postage@2.0.0/).click();
    const main = approver.getByRole("main");
    for (const text of [
      "Permissions added in 2.0.0, compared with 1.0.0",
      "Host: *.example.com",
      "setup.sh:1",
      '+    return {"fee": request["wieght"] * 5}',
      "New rates.",
    ]) {
      await expect(main).toContainText(text);
    }
    await expectAccessible(approver);
    await button(approver, "Approve version").click();
    await expect(approver.getByText("Held", { exact: true })).toBeVisible();
  });

  await test.step("as a canary it fails, is flagged to its owner, and is rolled back in one click", async () => {
    for (let n = 0; n < 20; n++) await call();
    await visit(publisher, `${page}?tab=activity&section=versions`);
    await button(publisher, "Start canary").click();
    await publisher.getByLabel("Percentage of runs", { exact: true }).fill("100");
    await submit(publisher, "Start canary").click();
    await expect(publisher.getByText("Not enough data yet")).toBeVisible();
    for (let n = 0; n < 20; n++) await call();
    await expect
      .poll(async () => (await api(publisher, "/notifications")).items[0].title)
      .toContain("is performing worse");
    await goTo(publisher, "Notifications");
    await link(publisher, /is performing worse/).click();
    await expect(row(/^Live 1.0.0/).getByRole("cell")).toContainText(["20", "100%"]);
    await expect(row(/^Canary 2.0.0/).getByRole("cell")).toContainText(["20", "0%"]);
    await expectAccessible(publisher);
    await button(publisher, "Roll back to 1.0.0").click();
    await expect(row(/^2.0.0/)).toContainText("Held");
    expect(await call()).toMatchObject({ version: "1.0.0", status: "succeeded" });
  });

  await test.step("an edit in the browser is tried, promoted, and rolled back", async () => {
    await visit(publisher, `${page}?tab=files`);
    await button(publisher, "Edit file").click();
    await expect(publisher.getByText("based on version 1.0.0")).toBeVisible();
    const editor = publisher.getByRole("textbox", { name: "skill.yaml" });
    await editor.fill("name: [postage");
    await expect(publisher.getByText("Not ready to publish")).toBeVisible();
    await editor.fill(postage("version: 2.1.0", "")["skill.yaml"]);
    await button(publisher, "Publish").click();
    await publisher.getByLabel("Hold").check();
    await button(publisher, "Publish new version").click();
    await row(/^2.1.0/)
      .getByRole("button", { name: "Start canary" })
      .click();
    await submit(publisher, "Start canary").click();
    await button(publisher, "Promote 2.1.0").click();
    await expect(row(/^2.1.0/)).toContainText("Live");
    expect((await call()).version).toBe("2.1.0");
    await button(publisher, "Roll back to 1.0.0").click();
    await expect(row(/^1.0.0/)).toContainText("Live");
  });

  await test.step("deprecated, its calls go to the replacement, which then can't be archived unawares", async () => {
    await visit(publisher, "/publish");
    await drop(
      publisher,
      writeFolder(
        "next",
        echoSkill({ name: "shipping", parameters: { kilograms: { type: "number", required: true } } }),
      ),
    );
    await expect(link(publisher, "default/shipping@1.0.0")).toBeVisible();
    await visit(publisher, `${page}?tab=settings&section=manage`);
    await button(publisher, "Deprecate skill").click();
    await publisher.getByLabel("Replacement", { exact: true }).fill("shipp");
    await expect(publisher.locator("datalist option")).toHaveText(["shipping"]);
    await publisher.getByLabel("Replacement", { exact: true }).fill("default/shipping");
    await button(publisher, "Deprecate and redirect").click();
    await expect(publisher.getByText("so the input must be mapped")).toBeVisible();
    await publisher.getByLabel("Input for the replacement").fill('{"kilograms": "{{ input.weight }}"}');
    await button(publisher, "Deprecate and redirect").click();
    await expect(publisher.getByText("This skill is deprecated.")).toBeVisible();

    await visit(publisher, `${page}/run`);
    await publisher.getByLabel("weight").fill("2.5");
    await button(publisher, "Run").click();
    await expect(runStatus(publisher)).toHaveText("Succeeded");
    await expect(publisher.getByText("this call was redirected to default/shipping")).toBeVisible();
    await expect(publisher.getByRole("main")).toContainText('{"kilograms":2.5}');
    await visit(publisher, "/skills/default/shipping?tab=settings&section=manage");
    await expect(
      publisher.getByText("default/postage is deprecated and redirects to this skill."),
    ).toBeVisible();
    await expect(button(publisher, "Archive anyway")).toBeVisible();
  });

  await test.step("yanking the replacement's only version shows what will break", async () => {
    await visit(publisher, "/skills/default/shipping?tab=activity&section=versions");
    await button(publisher, "Yank").click();
    await expect(publisher.getByRole("dialog")).toContainText(
      "default/postage is deprecated and redirects to this skill.",
    );
    await publisher.getByLabel("Reason").fill("Wrong rates");
    await button(publisher, "Yank version").click();
    await expect(row(/^1.0.0/)).toContainText("Yanked");
  });

  await test.step("once archived, its entry in a skill audit says so, and is no dead end", async () => {
    await visit(publisher, `${page}?tab=settings&section=manage`);
    await button(publisher, "Archive skill").click();
    await publisher.getByLabel("Reason").fill("Replaced");
    await submit(publisher, "Archive skill").click();
    await expect(button(publisher, "Restore skill")).toBeVisible();
    const { id } = await api(publisher, "/reports", {});
    await expect.poll(async () => (await api(publisher, `/reports/${id}`)).madeAt).toBeTruthy();
    await visit(publisher, "/skill-audit/latest/default/postage");
    await expect(publisher.getByText("The skill is archived.")).toBeVisible();
  });
});

test("a repository is imported, then synced as a source, and its skills are tagged in bulk", async ({
  instance,
  signInAs,
}) => {
  const repository = newRepository(
    writeFolder("repository", {
      "值班表/SKILL.md": skillMd("值班表"),
      "值班表/run.py": "import acme",
      "rota/SKILL.md": skillMd("rota"),
    }),
  );
  repository.commit({ "bad/skill.yaml": "name: bad" });
  const server = await serveRepository(repository.folder, "made-up");
  try {
    await instance.serve({ allowedHost: server.host });
    const page = await signInAs("Pat", "publisher");
    const fillIn = async (opener: string, submit: string) => {
      await button(page, opener).click();
      await page.getByLabel("Repository", { exact: true }).fill(server.url);
      await page.getByLabel("Access token").fill("made-up");
      await button(page, submit).click();
    };
    await visit(page, "/publish");
    await fillIn("Import from Git", "Import skills");
    await expect(page.getByText("1 failed · 2 live")).toBeVisible();

    await visit(page, "/settings/sources");
    await fillIn("New source", "Add and sync");
    await expect(runStatus(page)).toHaveText("1 skill failed");
    await expectAccessible(page);
    repository.commit({ bad: null, rota: null });
    await button(page, "Sync now").click();
    await expect(runStatus(page)).toHaveText("Synced");

    await visit(page, "/skills/default/zhi-ban-biao?tab=files&section=findings");
    await button(page, "Add package").first().click();
    await page.getByLabel("Package", { exact: true }).fill("acme-sdk>=2");
    await expectAccessible(page);
    await page.getByRole("dialog").getByRole("button", { name: "Add package" }).click();
    await expect(button(page, "Remove package")).toBeVisible();
    await expect(page.getByText("acme is imported")).toBeHidden();

    const tags = Array.from({ length: 1100 }, (_, at) => `tag${at}`);
    const tagged = { "SKILL.md": skillMd("tagged", "Has many tags.", `tags: ${tags.join()}`) };
    await instance.run(["publish", writeFolder("tagged", tagged), "--namespace", "examples"], {
      SKILLYARD_TOKEN: await instance.tokenFor(emailOf("Pat")),
    });
    await visit(page, "/skills?namespace=default");
    await expect(page.getByRole("row", { name: "rota" })).toContainText("Missing from source");
    await expect(page.getByRole("option", { name: /^tag\d+$/ })).toHaveCount(tags.length);
    await page.getByLabel("Select default/rota").check();
    await button(page, "Select all on page").click();
    await button(page, "Edit tags or owner").click();
    await page.getByLabel("Add tags").fill("排班，office");
    await button(page, "Apply changes").click();
    await button(page, "Done").click();
    await expect(link(page, "排班")).toHaveCount(2);
  } finally {
    server.close();
  }
});
