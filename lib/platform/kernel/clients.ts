import { type Message, phrase, verbatim } from "@/lib/platform/messages/message";

/** The kinds of program that use skills, with their labels in metrics and on the Connect page. */
export const CLIENTS = {
  console: phrase("Console"),
  schedule: phrase("Schedules"),
  "claude-code": verbatim("Claude Code"),
  "claude-code-hooks": phrase("Claude Code hooks"),
  codex: verbatim("Codex"),
  cursor: verbatim("Cursor"),
  marketplace: phrase("Plugin marketplace"),
  mcp: phrase("Other MCP client"),
  openai: phrase("Function calling"),
  cli: phrase("Command line"),
  api: verbatim("HTTP API"),
};

export type Client = keyof typeof CLIENTS;

export function clientLabel(client: string): Message {
  return Object.hasOwn(CLIENTS, client) ? CLIENTS[client as Client] : verbatim(client);
}
