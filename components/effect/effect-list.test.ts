import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";

import { withRichText } from "@/components/language/console-translator";
import { LanguageContext } from "@/components/language/use-t.client";
import type { Effect, EffectField } from "@/lib/engine/capabilities/effect";
import { UNNAMED_MODEL } from "@/lib/engine/capabilities/unnamed-model";
import chinese from "@/lib/platform/messages/languages/zh-CN.json";
import { createTranslator } from "@/lib/platform/messages/translator";

import { findFieldChanges } from "./differences";
import { EffectList } from "./effect-list";
import { MailHtml } from "./mail-html";
import { findUnnamedRecipients } from "./mail-recipients";

const field = (part: EffectField["part"], name: string, value: string, more?: Partial<EffectField>) => ({
  part,
  name,
  value,
  ...more,
});

function effectOf(capability: string, fields?: EffectField[], more?: Partial<Effect>): Effect {
  return { capability, targets: ["ann@example.com"], action: null, detail: null, times: 1, fields, ...more };
}

function render(effect: Effect, was?: Effect): string {
  const attachments = [{ sha256: "kept", url: "/files/1" }];
  return renderToStaticMarkup(createElement(EffectList, { items: [{ effect, was }], attachments }));
}

const textOf = (html: string) => html.replace(/<[^>]*>/g, "");
const marked = (html: string, tag: "ins" | "del") =>
  [...html.matchAll(new RegExp(`<${tag} [^>]*>([^<]*)`, "g"))].map(([, text]) => text);
const fileOf = (sha256: string) => ({ file: { size: 1200, sha256, digest: sha256 } });

test.each(["smtp.send", "inbox.send", "webhook.send", "http.send", "database.write", "unknown"])(
  "%s shows a field of every part, as text, with hidden characters spelled out",
  (capability) => {
    const parts = [
      "request",
      "query",
      "header",
      "body",
      "attachment",
      "statement",
      "value",
      "setting",
    ] as const;
    const fields = [...parts, ...parts].map((part, index) =>
      field(part, `n${index}`, `<b>${index}\u202E4\u200D0\uFE0F`),
    );
    const shown = [fields.slice(0, 8), fields].map((each) => textOf(render(effectOf(capability, each))));
    for (const index of fields.keys())
      expect(shown[index < 8 ? 0 : 1]).toContain(`&lt;b&gt;${index}‹U+202E›4‹U+200D›0‹U+FE0F›`);
  },
);

test("emoji keep their joiners", () => {
  const text = "👩🏽‍💻 ❤️‍🔥 1️⃣";
  expect(render(effectOf("inbox.send", [field("body", "", text)]))).toContain(text);
});

test("an effect that 0.1.0 stored shows its action and detail, and how they changed", () => {
  const was = effectOf("http.send", undefined, { action: "POST /pay", detail: "Alice, 40" });
  expect(textOf(render(was))).toContain("POST /payAlice, 40");
  expect(render({ ...was, fields: [field("header", "x-account", "7")] }, was)).toContain("show everything");
  const html = render({ ...was, detail: "Bob, 40", fields: [field("body", "", "Bob, 40")] }, was);
  expect([marked(html, "del"), marked(html, "ins")]).toEqual([["Alice"], ["Bob"]]);
});

test("only a recipient that a header really names counts as named", () => {
  const headers = [
    '"eve@x.com, <eve@x.com>" <Ann@x.com>, bob@x.com (dan@x.com)',
    "Team: cy@x.com;, xfay@x.com",
  ];
  const all = ["ann", "bob", "cy", "dan", "eve", "fay"].map((name) => `${name}@x.com`);
  expect([...findUnnamedRecipients(all, headers)]).toEqual(all.slice(3));
});

test("a mail marks a hidden recipient in a long list, and links the files that are kept", () => {
  const named = Array.from({ length: 50 }, (_, index) => `p${index}@x.com`);
  const fields = [
    field("header", "to", named.join(", ")),
    field("attachment", "1", "a.pdf", fileOf("kept")),
    field("attachment", "2", "b.pdf", fileOf("other")),
  ];
  const html = render(effectOf("smtp.send", fields, { targets: [...named, "eve@x.com"] }));
  expect(textOf(html).match(/\w+@x.com Hidden copy/g)).toEqual([expect.stringContaining("eve@")]);
  expect(html.match(/href="[^"]*"/g)).toEqual(['href="/files/1"']);
  expect(textOf(html)).toContain("b.pdf 1.2 kB Not available");
});

test("a mail's HTML keeps its text and addresses, and nothing that runs, loads or hides", () => {
  const source = `<style>p{display:none}</style><script>run()</script><meta http-equiv=refresh content="0;url=/x">
    <p hidden style="color:#fff" onclick="run()">Pay &#x202E;<b id="decision-bar">now</b></p><noscript>or else</noscript>
    <a href="https://other.example/pay">https://bank.example</a><img src="https://other.example/p.gif" alt="Logo">
    <iframe src="/frame"></iframe><svg><a xlink:href="/svg"><text>drawn</text></a></svg><table><tr><td>cell</table>`;
  const html = renderToStaticMarkup(createElement(MailHtml, { html: source }));
  expect(html).not.toMatch(/<(style|script|meta|img|iframe|svg|a)\b|<[^>]* (?!class=|dir=)[\w:]+="|run\(\)/);
  for (const text of [
    "Pay ‹U+202E›now",
    "or else",
    "https://bank.exampleLinks to https://other.example/pay",
    "Logo Image from https://other.example/p.gif",
    "Loads from /frame",
    "drawnLinks to /svg",
    "cell",
  ])
    expect(textOf(html)).toContain(text);
  expect(renderToStaticMarkup(createElement(MailHtml, { html: "<div>".repeat(5000) }))).toContain(
    "too large",
  );
});

test("variable parts are named in place, and a placeholder is not shown", () => {
  const variables = [
    { kind: "answer", start: 9, end: 15, effect: 0, path: ["id"] },
    { kind: "time", start: 16, end: 20, offset: 3 * 86_400_000 },
  ] satisfies EffectField["variables"];
  const html = render(
    effectOf("http.send", [field("request", "path", "/tickets/MADEUP/1234/x", { variables })]),
  );
  expect(textOf(html)).toContain("/tickets/the ID returned by effect 1/1234(the current time plus 3 days)/x");
});

test("a variable part is no difference, but a type, a file, a repeated name and a look-alike are", () => {
  const id = (value: string) =>
    field("body", "id", value, { variables: [{ kind: "id", start: 0, end: value.length }] });
  const count = (before: EffectField[], after: EffectField[]) => findFieldChanges(before, after).length;
  expect(count([id("abc")], [id("defg")])).toBe(0);
  expect(count([id("abc")], [field("body", "id", "[a new random id]")])).toBe(1);
  expect(count([field("body", "n", "1")], [field("body", "n", "1", { isLiteral: true })])).toBe(1);
  expect(
    count([field("attachment", "", "a", fileOf("x"))], [field("attachment", "", "a", fileOf("y"))]),
  ).toBe(1);
  expect(count([field("query", "to", "a")], [field("query", "to", "b"), field("query", "to", "a")])).toBe(2);
});

test("changes deep in a long text, and changed recipients, stand out", () => {
  const filler = "Some words. ".repeat(5000);
  const mail = (amount: string, name: string) =>
    effectOf(
      "smtp.send",
      [field("body", "text", `${filler}Pay ${amount} ${filler.slice(0, 9000)}to ${name}. ${filler}`)],
      { targets: [`${name}@x.com`] },
    );
  const html = render(mail("40000", "bob"), mail("40", "alice"));
  expect(marked(html, "del")).toEqual(["alice@x.com", "40", "alice"]);
  expect(marked(html, "ins")).toEqual(["bob@x.com", "40000", "bob"]);
});

test("many effects and many fields fold, and the totals name a destination that is far down", () => {
  const fields = Array.from({ length: 2000 }, (_, index) => field("body", `f${index}`, "\n".repeat(500)));
  const items = Array.from({ length: 1000 }, (_, index) => ({
    effect: effectOf("http.send", fields, {
      targets: [index === 900 ? "https://odd.example" : "https://usual.example"],
    }),
  }));
  const text = textOf(renderToStaticMarkup(createElement(EffectList, { items })));
  for (const expected of [
    "odd.example1 time",
    "Showing 5 of 1,000",
    "Showing 15 of 2,000",
    "490 more characters",
  ])
    expect(text).toContain(expected);
  expect(text.length).toBeLessThan(10_000);
});

test("a statement is explained in the reader's language, and its own names and values are kept", () => {
  const effect = effectOf("database.write", [
    field("statement", "", "UPDATE refunds SET amount = $1 WHERE id <> $2"),
    field("value", "$1", "500"),
    field("value", "$2", "7"),
  ]);
  const html = renderToStaticMarkup(
    createElement(
      LanguageContext,
      { value: withRichText(createTranslator("zh-CN", chinese)) },
      createElement(EffectList, { items: [{ effect }] }),
    ),
  );
  for (const text of ["修改数据表 refunds 中符合条件的行。", "amount500", "id 不等于7"])
    expect(textOf(html)).toContain(text);
});

test("names the AI model only if one is set", () => {
  const titleOf = (target: string) => textOf(render(effectOf("llm.chat", undefined, { targets: [target] })));
  expect(titleOf("qwen3")).toBe("Question to the AI model qwen3");
  expect(titleOf(UNNAMED_MODEL)).toBe("Question to the AI model");
});
