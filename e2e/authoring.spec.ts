import type { Page } from "@playwright/test";

import { answerAndJudge } from "@/lib/testing/evaluations";

import { api, button, expect, goTo, link, settled, submit, test, visit } from "./fixtures";
import { startModel } from "./servers";

const editor = (page: Page) => page.getByRole("textbox", { name: "Instructions" });

async function openTab(page: Page, name: string): Promise<void> {
  const tab = page.getByRole("main").getByRole("navigation").getByRole("link", { name });
  await tab.click();
  await expect(tab).toHaveAttribute("aria-current", "page");
  await settled(page);
}

test("a viewer proposes a skill, and its owner edits, tries, evaluates and publishes it", async ({
  instance,
  signInAs,
}) => {
  const model = await startModel(answerAndJudge);
  await instance.serve({ settings: model.settings });
  const [viewer, owner] = [await signInAs("Vera", "viewer"), await signInAs("Pat", "publisher")];

  await visit(viewer, "/skills");
  await link(viewer, "New skill").click();
  await viewer.waitForURL(/drafts\/new/);
  await settled(viewer);
  await viewer.getByLabel("Name", { exact: true }).fill("complaint-reply");
  await viewer
    .getByLabel("Description")
    .fill("Replies to a customer's complaint. Use when a customer is unhappy.");
  await button(viewer, "Create draft").click();
  await editor(viewer).fill("# Replying\n\nSay <hi>.");
  await expect(viewer.getByRole("heading", { name: "Replying" })).toBeVisible();
  await expect(button(viewer, "Publish")).toHaveCount(0);
  await button(viewer, "Propose").click();
  await viewer.getByLabel("Title").fill("A skill for complaints");
  await submit(viewer, "Send proposal").click();
  await expect(viewer.getByText("Proposed by Vera")).toBeVisible();

  await visit(owner, "/approvals");
  await link(owner, /A skill for complaints/).click();
  await expect(owner.getByText("Say <hi>.")).toBeVisible();
  await openTab(owner, "Editor");
  await editor(owner).fill("# Replying\n\nSay <sorry>.");

  await openTab(owner, "Try");
  await owner.getByLabel("Prompt").fill("My parcel is late");
  await button(owner, "Send message").click();
  await expect(owner.getByText("sorry", { exact: true })).toBeVisible();

  await openTab(owner, "Evaluate");
  for (const prompt of ["It came broken", "I was charged twice", "Nobody answers", "包裹丢了"]) {
    await button(owner, "Add case").click();
    await owner.getByRole("dialog").getByLabel("Prompt").fill(prompt);
    await owner.getByLabel("What must be true").fill("It apologizes");
    await submit(owner, "Save case").click();
    await expect(owner.getByRole("dialog")).toHaveCount(0);
  }
  await owner.getByLabel("Answers per case").selectOption("2");
  await button(owner, "Start evaluation").click();
  await expect(owner.getByText("4 cases, 2 answers each")).toBeVisible();
  await expect(button(owner, "Start evaluation")).toBeVisible();
  await expect(owner.getByText("Clearly better")).toBeVisible();

  await openTab(owner, "Changes");
  await expect(owner.getByText("Say <sorry>.")).toBeVisible();
  await expect(owner.getByText("Clearly better")).toBeVisible();
  await button(owner, "Accept proposal").click();
  await submit(owner, "Accept and publish").click();
  await expect(link(owner, /^View version/)).toBeVisible();
  expect(await api(viewer, "/skills/default/complaint-reply")).toMatchObject({
    status: "live",
    instructions: expect.stringContaining("Say <sorry>."),
  });
  await goTo(viewer, "Notifications");
  await expect(viewer.getByText(/Pat accepted/)).toBeVisible();
  model.stop();
});
