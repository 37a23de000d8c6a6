import { expect, test } from "vitest";

import { translatorFor } from "@/lib/platform/messages/languages";
import { skillMd, skillSource } from "@/lib/testing/files";

import { readBundle } from "../read-bundle";
import { checkBundle } from "./check-bundle";
import { storedFindings, toDescribedFindings } from "./finding";

const inChinese = translatorFor("zh-CN");

async function storedFindingsOf(rule: string) {
  const files = { "SKILL.md": `${skillMd("a")}\nrm -rf /\n`, "go.py": "import acme_billing" };
  const findings = await checkBundle(await readBundle(skillSource(files, "a")));
  return storedFindings.parse(JSON.parse(JSON.stringify(findings))).filter((each) => each.rule === rule);
}

test("a stored finding is worded for its reader", async () => {
  const findings = await storedFindingsOf("undeclared-dependency");
  expect(toDescribedFindings(findings, [], inChinese)).toMatchObject([
    {
      title: "导入的依赖包未声明",
      message: "代码导入了 acme_billing，但 requirements.txt 中没有列出。",
      missingImports: [{ ecosystem: "python", name: "acme_billing" }],
    },
  ]);
});

test("a finding that 0.1.0 stored shows its English, and still names its imports", () => {
  const message = "It imports left-pad, acme, which no package.json lists.";
  const findings = storedFindings.parse([{ rule: "undeclared-dependency", file: "a.js", line: 1, message }]);
  expect(toDescribedFindings(findings, [], inChinese)).toMatchObject([
    { message, missingImports: ["left-pad", "acme"].map((name) => ({ ecosystem: "npm", name })) },
  ]);
});

// Acceptances are stored by fingerprint, so a change here would send accepted findings back to review.
test("a fingerprint stays the same from one release to the next", async () => {
  const [finding] = await storedFindingsOf("destructive-command");
  expect(finding?.fingerprint).toBe("0f2fdec8efb16ee0ad79b0194a5627a7460a2d0573fae5b55c9756c6a27d6726");
});
