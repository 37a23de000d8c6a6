import { getEventListeners } from "node:events";

import { expect, test } from "vitest";

import { readSettings } from "@/lib/platform/settings/settings";
import { setEnv, startModel, startWeb } from "@/lib/testing/servers";

import { callTools, chat, embed } from "./model";

const { signal } = new AbortController();
const ask = (content = "Hello", temperature: number | null = null) =>
  chat([{ role: "user", content }], { name: null, temperature, maxTokens: null }, signal);
const reply = (response: any, message: object, more = {}) =>
  response.end(JSON.stringify({ choices: [{ finish_reason: "stop", message }], ...more }));
const refuse = (response: any, message: string, status = 400) =>
  response.writeHead(status).end(JSON.stringify({ error: { message } }));

test("a request is changed as GPT-5.6 and DashScope ask, and is refused only the first time", async () => {
  const model = await startModel(({ body }, response) => {
    const sent = JSON.parse(body);
    const refusal = [
      sent.tools &&
        sent.reasoning_effort !== "none" &&
        "Function tools with reasoning_effort are not supported for gpt-5.6 in /v1/chat/completions.",
      "temperature" in sent && "Unsupported value: 'temperature' does not support 0.2 with this model.",
      "max_tokens" in sent && "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
      sent.enable_thinking !== false &&
        "parameter.enable_thinking must be set to false for non-streaming calls",
    ].find(Boolean);
    if (refusal) return refuse(response, refusal);
    return reply(response, { content: "Hi", tool_calls: [{ function: { name: "wave", arguments: "{}" } }] });
  });
  setEnv("SKILLYARD_CHAT_TEMPERATURE", "0.2");
  const call = () => callTools([], [{ name: "wave", description: "", parameters: {} }], signal);
  expect([await call(), await ask()]).toEqual([[{ name: "wave", arguments: "{}" }], "Hi"]);
  const sent = model.received.length;
  await call();
  await ask();
  expect(model.received).toHaveLength(sent + 2);
  expect(model.asked().at(-1)).toMatchObject({ max_completion_tokens: 4096 });
  expect(model.asked().at(-1)).not.toHaveProperty("reasoning_effort");
  expect(getEventListeners(signal, "abort")).toEqual([]);
});

test.each([
  ["<think>Hmm.</think> Four", "Four"],
  ["Two and two.\n</think>\n\nFour", "Four"],
  ["Close it with `</think>`.", "Close it with `</think>`."],
  ["Write <think>a</think> first.", "Write <think>a</think> first."],
])("reasoning is kept out of an answer: %j", async (content, answer) => {
  await startModel(content);
  expect(await ask()).toBe(answer);
});

test("a 403 gives the server's own cause, and never the key", async () => {
  await startModel((_, response) => refuse(response, "Region not supported for a-made-up-key", 403));
  await expect(ask()).rejects.toThrow(
    "The chat model returned an error: 403 Region not supported for [key].",
  );
});

test("an answer to a prompt that was silently truncated is an error", async () => {
  await startModel((_, response) => reply(response, { content: "Fine" }, { usage: { prompt_tokens: 4096 } }));
  expect(await ask("word ".repeat(4000))).toBe("Fine");
  for (const prompt of ["word ".repeat(5000), "文字".repeat(5000)])
    await expect(ask(prompt)).rejects.toThrow("read only 4096 tokens");
});

test("each model has its own address, key and extra fields, and no key is sent to another model's host", async () => {
  const chatModel = await startModel("Hi");
  const embedder = await startWeb({
    answer: (_, response) =>
      response.setHeader("content-type", "application/json").end('{"data": [{"embedding": [2]}]}'),
  });
  setEnv("SKILLYARD_CHAT_EXTRA_BODY", '{"top_p": 0.5, "temperature": null}');
  setEnv("SKILLYARD_EMBEDDING_MODEL", "vectors");
  setEnv("SKILLYARD_EMBEDDING_BASE_URL", embedder.url);
  setEnv("SKILLYARD_EMBEDDING_EXTRA_BODY", '{"dimensions": 1}');
  await ask("Hello", 1);
  await embed(["a"], signal);
  setEnv("SKILLYARD_EMBEDDING_API_KEY", "its-own");
  await embed(["a"], signal);

  expect(Object.keys(chatModel.asked()[0])).toEqual(["model", "messages", "max_tokens", "top_p"]);
  expect(JSON.parse(embedder.received[0]!.body)).toMatchObject({ model: "vectors", dimensions: 1 });
  expect([...chatModel.received, ...embedder.received].map(({ headers }) => headers.authorization)).toEqual([
    "Bearer a-made-up-key",
    "Bearer none",
    "Bearer its-own",
  ]);
  for (const wrong of ["top_p=1", '{"stream": true}']) {
    setEnv("SKILLYARD_CHAT_EXTRA_BODY", wrong);
    expect(readSettings).toThrow("SKILLYARD_CHAT_EXTRA_BODY: must");
  }
});

test("every text gets its vector from a server that limits batches and lengths", async () => {
  await startModel(({ body }, response) => {
    const { input } = JSON.parse(body) as { input: string[] };
    if (input.length > 10) return refuse(response, "batch size is invalid, it should not be larger than 10");
    if (input.some(({ length }) => length > 512))
      return refuse(response, "maximum context length is 512 tokens");
    const data = input.map((text, index) => ({
      index,
      embedding: text.startsWith("long") ? [0, 3] : [3, 0],
    }));
    return response.end(JSON.stringify({ data }));
  });
  setEnv("SKILLYARD_EMBEDDING_MODEL", "vectors");
  const texts = Array.from({ length: 12 }, (_, at) => (at === 7 ? "long ".repeat(300) : "short"));
  expect((await embed(texts, signal)).map(([, long]) => long)).toEqual(
    texts.map((_, at) => Number(at === 7)),
  );
});
