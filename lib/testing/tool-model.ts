// Scripted answers for `startModel`, for a model that calls tools. They show nothing about a model's quality.

import type http from "node:http";

const USAGE = { prompt_tokens: 100, completion_tokens: 10 };

type Reply = string | { call: string; input: object | string }[];

/** Answers with text, or with tool calls, as `decide` says for the request. Each answer counts 100 + 10 tokens. */
export function replyBy(decide: (request: { messages: any[]; tools?: any[] }) => Reply | Promise<Reply>) {
  return async ({ body }: { body: string }, response: http.ServerResponse) => {
    const reply = await decide(JSON.parse(body));
    const choice =
      typeof reply === "string"
        ? { finish_reason: "stop", message: { role: "assistant", content: reply } }
        : {
            finish_reason: "tool_calls",
            message: {
              role: "assistant",
              content: null,
              tool_calls: reply.map(({ call, input }, at) => ({
                id: `call_${at}`,
                type: "function",
                function: {
                  name: call,
                  arguments: typeof input === "string" ? input : JSON.stringify(input),
                },
              })),
            },
          };
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ choices: [choice], usage: USAGE }));
  };
}

/** The tools are `read_file`, with `{path}`, and `run_skill`, with the skill's input. */
export function callTool(call: string, input: object | string = {}) {
  return replyBy(() => [{ call, input }]);
}

/** Answers with the last message, such as a tool's output. */
export const repeatLast = replyBy(({ messages }) => messages.at(-1).content);
