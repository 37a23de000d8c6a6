// Plays the model for both agents, and keeps what each request would have shown it.

import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

type Event = { type: string } & Record<string, unknown>;

/** Anthropic's Messages. A prompt of “LOAD name” makes it choose that skill. */
function answerClaude(request: string, id: string): Event[] {
  const skill = !request.includes('"tool_result"') && /LOAD ([\w:-]+)/.exec(request)?.[1];
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [block, delta] = skill
    ? [
        { type: "tool_use", id: `toolu_${id}`, name: "Skill", input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify({ skill }) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text: "Done." },
      ];
  return [
    {
      type: "message_start",
      message: { id, type: "message", role: "assistant", model: "stand-in", content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: skill ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

/** OpenAI's Responses. A prompt of “LOAD path” makes it read that SKILL.md, which is how Codex's model uses a skill. */
function answerCodex(request: string, id: string): Event[] {
  const file = !request.includes('"function_call_output"') && /LOAD (\S+SKILL\.md)/.exec(request)?.[1];
  const item = file
    ? {
        type: "function_call",
        call_id: id,
        name: "exec_command",
        arguments: JSON.stringify({ cmd: `cat ${file}` }),
      }
    : { type: "message", id, role: "assistant", content: [{ type: "output_text", text: "Done." }] };
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    {
      type: "response.completed",
      response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } },
    },
  ];
}

export async function startModel() {
  const requests: string[] = [];
  const server = http.createServer((request, response) => {
    const answer = { "/v1/messages": answerClaude, "/v1/responses": answerCodex }[
      request.url!.split("?")[0]!
    ];
    if (!answer) return void response.writeHead(404).end();
    void text(request).then(
      (body) => {
        requests.push(body);
        response.writeHead(200, { "content-type": "text/event-stream" });
        for (const event of answer(body, crypto.randomUUID()))
          response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
        response.end();
      },
      () => response.destroy(),
    );
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

export type Model = Awaited<ReturnType<typeof startModel>>;
