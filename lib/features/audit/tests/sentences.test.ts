import { expect, test } from "vitest";

import * as operations from "@/lib/features/operations";
import { translatorFor } from "@/lib/platform/messages/languages";
import { inEnglish } from "@/lib/platform/messages/translator";

import { QUERY_LABELS } from "../shared/sentences/queries";
import { ACTIONS, toSentence } from "../shared/sentences/to-sentence";

const EVENT = {
  actor: "ada",
  target: "default/echo",
  skill: null,
  namespace: null,
  refusal: null,
  after: null,
};
const word = (action: string, facts: object, t = inEnglish) => t(toSentence({ ...EVENT, action, ...facts }));

const CODE = Object.values(
  import.meta.glob<string>(["../../**/*.ts", "!**/tests/**", "!**/sentences/**"], {
    query: "?raw",
    import: "default",
    eager: true,
  }),
).join("\n");

test("every operation has a sentence, or a label if it only reads", () => {
  const lacking = Object.values(operations).filter(
    ({ kind, name }) => !ACTIONS.has(name) && !(kind === "query" && QUERY_LABELS.has(name)),
  );
  expect(lacking.map(({ name }) => name)).toEqual([]);
});

test("every action that a job or a handler records by name has a sentence", () => {
  const recording =
    /(?:\baction: |\bACTION = |\b(?:recordAudit|recordRead|audit|exportFromLog)\([^";]*)"(\w+\.\w+)"/g;
  const recorded = Array.from(CODE.matchAll(recording), ([, action]) => action!);
  expect(recorded).toEqual(expect.arrayContaining(["reports.make", "skills.flagFall", "runs.finish"]));
  expect(recorded.filter((action) => !ACTIONS.has(action))).toEqual([]);
});

test("every sentence and label is for an action that a feature still records", () => {
  expect(
    [...ACTIONS.keys(), ...QUERY_LABELS.keys()].filter((action) => !CODE.includes(`"${action}"`)),
  ).toEqual([]);
});

test.each<[string, object, string]>([
  ["skills.archive", { after: { archived: false } }, "ada restored default/echo"],
  [
    "skills.setMinimum",
    { after: { minimumVersion: null } },
    "ada removed the minimum version of default/echo",
  ],
  [
    "people.setRoles",
    { target: "a", after: { roles: ["admin", "viewer"] } },
    "ada set the roles of a to Admin, Viewer",
  ],
  ["reports.make", { after: { skills: 0 } }, "ada audited 0 skills"],
  ["reports.make", { after: { skills: 1 } }, "ada audited 1 skill"],
  [
    "sessions.start",
    { actor: "anonymous", target: "a", refusal: "unauthenticated" },
    "An anonymous user failed to sign in as a",
  ],
  [
    "skills.get",
    { refusal: "forbidden" },
    "ada tried “View skills” on default/echo and was refused: Permission denied",
  ],
  ["skills.pin", {}, "ada performed “skills.pin” on default/echo"],
  ["constructor", { target: "", refusal: "toString" }, "ada tried “constructor” and was refused: toString"],
])("%s is worded from the event's fields: %j", (action, facts, sentence) => {
  expect(word(action, facts)).toBe(sentence);
});

test("Chinese has its own word order and labels", () => {
  expect(word("runs.cancel", { actor: "anonymous", refusal: "forbidden" }, translatorFor("zh-CN"))).toBe(
    "匿名用户 对 default/echo 的“取消运行”操作被拒绝：没有权限",
  );
});

test("a user's text is shown as written, and no field replaces the event's own columns", () => {
  const after = { accepted: true, rule: "eval", file: "{skill}/'<b>.py", actor: "eve", target: "other" };
  expect(word("findings.accept", { after })).toBe(
    "ada accepted the finding eval in {skill}/'<b>.py of default/echo",
  );
});

test("an event that lacks its fields is still worded", () => {
  for (const t of [inEnglish, translatorFor("zh-CN")])
    for (const action of ACTIONS.keys()) expect(word(action, {}, t)).toContain("ada");
});
