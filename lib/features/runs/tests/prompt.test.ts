// The model is played by a local server, so these show the protocol and nothing of an answer's quality.

import { expect, test } from "vitest";

import { withDatabase } from "@/lib/testing/database";
import { pythonSkill, runnerOf } from "@/lib/testing/runs";
import { setEnv, startModel } from "@/lib/testing/servers";

withDatabase();

const RETURNS = { type: "object", properties: { reply: { type: "string" } }, required: ["reply"] };
const promptSkill = (fields: object = {}, template = "Soften: {{ input.message }}") => ({
  "skill.json": JSON.stringify({ name: "polite", description: "Softens a message.", ...fields }),
  "prompt_tpl.md": template,
});

test("it is unavailable with no model, even if a key is about, and then runs on the settings", async () => {
  setEnv("OPENAI_API_KEY", "a-made-up-key");
  const run = await runnerOf(promptSkill({}, "Soften: {{ input.message }} / {{message}}"));
  await expect(run()).rejects.toMatchObject({
    code: "unavailable",
    message: expect.stringContaining("needs a chat model"),
  });

  const model = await startModel("<think>Hm.</think>\n请稍等。");
  setEnv("SKILLYARD_CHAT_TEMPERATURE", "0.3");
  expect(await run({ message: "{{ input }}" })).toMatchObject({
    risk: "medium",
    result: { content: "请稍等。", data: null },
  });
  expect(model.received).toMatchObject([
    { path: "/v1/chat/completions", headers: { authorization: "Bearer a-made-up-key" } },
  ]);
  expect(model.asked()).toEqual([
    {
      model: "test-model",
      temperature: 0.3,
      max_tokens: 4096,
      messages: [{ role: "user", content: "Soften: {{ input }} / {{ input }}" }],
    },
  ]);
});

test("its JSON is checked against returns and repaired once, on the skill's own model", async () => {
  const model = await startModel(
    '{"reply": 5}',
    '```json\n{"reply": "Please.", "status": "error"}\n```',
    "No.",
    "Still no.",
  );
  const run = await runnerOf(
    promptSkill({ returns: RETURNS, model: { name: "other", temperature: 0, max_tokens: 50 } }),
  );
  expect(await run()).toMatchObject({
    status: "succeeded",
    result: { data: { reply: "Please.", status: "error" } },
    log: expect.stringContaining("repair"),
  });
  expect(model.asked()[1]).toMatchObject({
    model: "other",
    temperature: 0,
    max_tokens: 50,
    messages: [
      { content: expect.stringContaining(JSON.stringify(RETURNS)) },
      {},
      { content: '{"reply": 5}' },
      { content: expect.stringContaining("reply: Must be") },
    ],
  });
  expect((await run()).error).toMatchObject({
    code: "invalid_output",
    message: expect.stringContaining("is not valid JSON"),
  });
  expect(model.received).toHaveLength(4);
});

test("a cut-off answer, a refused key and a silent model each fail with their cause", async () => {
  await startModel(
    (_, response) =>
      response.end('{"choices": [{"finish_reason": "length", "message": {"content": "Half a"}}]}'),
    (_, response) => response.writeHead(401).end('{"error": {"message": "Incorrect key: a-made-up-key"}}'),
    () => {},
  );
  const run = await runnerOf(promptSkill({ executor: { timeout_seconds: 3 } }));
  expect((await run()).error).toMatchObject({
    code: "model_error",
    message: expect.stringContaining("cut off"),
  });
  expect((await run()).error?.message).toBe("The chat model rejected the API key in OPENAI_API_KEY.");
  expect((await run()).status).toBe("timed_out");
});

test.each([
  [promptSkill({ permissions: { deny: ["llm.*"] } }), "deny llm.chat"],
  [
    promptSkill({ parameters: { message: "string" } }, "{{ mesage }}"),
    "mesage, which is not one of the skill's parameters",
  ],
  [promptSkill({}, "{{ message | }}"), "is not valid JMESPath"],
])("one that can't work says so beforehand: case %#", async (files, cause) => {
  await startModel("Unused");
  await expect((await runnerOf(files))()).rejects.toThrow(cause);
});

test("code reaches the model only with llm.chat", async () => {
  const model = await startModel("Four");
  const code = 'return skillyard.llm.chat([{"role": "user", "content": "2 + 2?"}])';
  expect((await (await runnerOf(pythonSkill({ name: "without" }, code)))()).refusedCalls).toMatchObject([
    { capability: "llm.chat" },
  ]);
  expect(model.received).toEqual([]);
  expect(
    (await (await runnerOf(pythonSkill({ permissions: { allow: ["llm.chat"] } }, code)))()).result?.data,
  ).toBe("Four");
});

test("a parameter may have a Chinese name, and a model that wants the newer name for the limit gets it", async () => {
  const model = await startModel(
    (_, response) => response.writeHead(400).end('{"error": {"message": "Use max_completion_tokens"}}'),
    "好",
  );
  const run = await runnerOf(
    promptSkill({ parameters: { 主题: "string" } }, "{{ 主题 }} {{ input.主题 }} {{ input.none || '没有' }}"),
  );
  expect((await run({ 主题: "春天" })).result?.content).toBe("好");
  expect(model.asked()[1]).toEqual({
    model: "test-model",
    max_completion_tokens: 4096,
    messages: [{ role: "user", content: "春天 春天 没有" }],
  });
});
