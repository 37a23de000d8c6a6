// The setup instructions for each client.
/* oxlint-disable skillyard/no-inline-text -- Commands and configuration. The type makes every other text a message. */
import { type Message, phrase } from "@/lib/platform/messages/message";

export interface Instruction {
  title: Message;
  /** A command or configuration, which is the same in every language. */
  text: string;
  note?: Message;
}

export interface SetupCredentials {
  url: string;
  token: string;
  /** A token that can only report usage. Hooks use it because their settings file is often shared. */
  reportToken: string;
}

const json = (value: object) => JSON.stringify(value, null, 2);
const bearer = (token: string) => ({ Authorization: `Bearer ${token}` });

// Claude Code refuses to send a hook of type http to a private network, where most servers are.
function hooks(command: { command: string; args?: string[]; shell?: string }): string {
  // Without `async`, Claude Code waits for the server.
  const hook = { type: "command", ...command, async: true };
  return json({
    hooks: { PostToolUse: [{ matcher: "Skill", hooks: [hook] }], UserPromptExpansion: [{ hooks: [hook] }] },
  });
}

const curlArgs = (url: string, token: string) => [
  "-sf",
  "-m",
  "5",
  `${url}/api/v1/usage/claude-code`,
  "-H",
  `Authorization: Bearer ${token}`,
  "--data-binary",
  "@-",
];

/** A shell command, for when the token is in an environment variable. */
const curlLine = (url: string, variable: string) =>
  curlArgs(url, variable)
    .map((arg) => (/^[\w-]+$/.test(arg) ? arg : `"${arg}"`))
    .join(" ");

const HOOKS_NOTE = phrase(
  "Claude Code sends the full hook event. Skillyard keeps the skill's name, and discards prompts, arguments and paths on receipt.",
);
const codex = (url: string, access: string) => `[mcp_servers.skillyard]\nurl = "${url}/api/mcp"\n${access}`;
const mcpServers = (url: string, token: string, more = {}) =>
  json({ mcpServers: { skillyard: { ...more, url: `${url}/api/mcp`, headers: bearer(token) } } });

export const SETUPS = {
  "claude-code": ({ url, token, reportToken }) => [
    {
      title: phrase("Run this command to add the catalog to Claude Code"),
      text: `claude mcp add --transport http --scope user skillyard ${url}/api/mcp --header "Authorization: Bearer ${token}"`,
    },
    {
      title: phrase("Merge this into ~/.claude/settings.json to track skill usage"),
      // With `args` no shell is involved, so this is the same on Windows.
      text: hooks({ command: "curl", args: curlArgs(url, reportToken) }),
      note: HOOKS_NOTE,
    },
  ],
  codex: ({ url, token }) => [
    {
      title: phrase("Add this to ~/.codex/config.toml"),
      text: codex(url, `http_headers = { Authorization = "Bearer ${token}" }`),
    },
  ],
  cursor: ({ url, token }) => [
    { title: phrase("Merge this into ~/.cursor/mcp.json"), text: mcpServers(url, token) },
  ],
  mcp: ({ url, token }) => [
    { title: phrase("Server URL (Streamable HTTP)"), text: `${url}/api/mcp` },
    { title: phrase("Request header"), text: `Authorization: Bearer ${token}` },
  ],
  cli: ({ url, token }) => [
    { title: phrase("Run this command to sign in"), text: `skillyard login ${url}` },
    { title: phrase("Paste this token when prompted"), text: token },
    {
      title: phrase("Find and install a skill"),
      text: "skillyard search count words\nskillyard install examples/word-counter",
    },
  ],
  openai: ({ url, token }) => [
    {
      title: phrase("Set these environment variables"),
      text: `export SKILLYARD_URL=${url}\nexport SKILLYARD_TOKEN=${token}`,
    },
    {
      title: phrase("Get the tools for a request"),
      text: `curl $SKILLYARD_URL/api/v1/tools -H "Authorization: Bearer $SKILLYARD_TOKEN" \\\n  -d '{"request": "count the words in this text"}'`,
      note: phrase("If you leave out the request, you get a single dispatcher tool for the whole catalog."),
    },
    {
      title: phrase("Forward each tool call from the model, and return the result to the model"),
      text: `curl $SKILLYARD_URL/api/v1/tools/call -H "Authorization: Bearer $SKILLYARD_TOKEN" \\\n  -d '{"name": "examples__word-counter", "arguments": {"text": "two words"}}'`,
      note: phrase("For a complete example agent, see docs/openai-agent.mjs in the Skillyard package."),
    },
  ],
  team: ({ url, token }) => [
    {
      title: phrase("Each team member adds their own token to their shell profile"),
      text: `export SKILLYARD_URL=${url}\nexport SKILLYARD_TOKEN=${token}`,
      note: phrase(
        "The files below contain no secrets, so you can commit them. Each team member keeps their own permissions, and usage is tracked per person.",
      ),
    },
    {
      title: phrase("Claude Code: .mcp.json"),
      text: mcpServers(url, "${SKILLYARD_TOKEN}", { type: "http" }),
    },
    {
      title: phrase("Claude Code: .claude/settings.json"),
      text: hooks({ command: `curl ${curlLine(url, "$SKILLYARD_TOKEN")} || true` }),
      note: HOOKS_NOTE,
    },
    {
      title: phrase("Claude Code on Windows without Git Bash: .claude/settings.local.json"),
      text: hooks({
        shell: "powershell",
        command: `curl.exe ${curlLine(url, "$env:SKILLYARD_TOKEN")}; exit 0`,
      }),
    },
    {
      title: phrase("Codex: .codex/config.toml"),
      text: codex(url, 'bearer_token_env_var = "SKILLYARD_TOKEN"'),
    },
    { title: phrase("Cursor: .cursor/mcp.json"), text: mcpServers(url, "${env:SKILLYARD_TOKEN}") },
  ],
} satisfies Record<string, (access: SetupCredentials) => Instruction[]>;

export type SetupName = keyof typeof SETUPS;
