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
  /** A token that can only report usage. Telemetry uses it because its settings file is often shared. */
  reportToken: string;
}

const json = (value: object) => JSON.stringify(value, null, 2);
const bearer = (token: string) => ({ Authorization: `Bearer ${token}` });

/** The token is in the environment, where other users of the machine can't read it. */
const installPlugin = (url: string, token: string, agent: string) =>
  `curl -fsS ${url}/api/plugin/setup | SKILLYARD_TOKEN=${token} sh -s ${agent}`;

/** The address must be the one that the plugin's setup.sh adds, or Claude Code refuses that. */
export function managedSettings(url: string): string {
  const source = { source: "git", url: `${url.replace("://", "://claude-code@")}/marketplace.git` };
  // The plugin can't be fetched without a token, so it can't say this itself.
  const systemMessage = `Skillyard is not set up. Run the command shown at ${url}/connect.`;
  const command = `grep -qs //claude-code: ~/.config/skillyard/agent-tokens || echo '${JSON.stringify({ systemMessage })}'`;
  return json({
    extraKnownMarketplaces: { skillyard: { source } },
    enabledPlugins: { "skillyard@skillyard": true },
    hooks: { SessionStart: [{ hooks: [{ type: "command", command }] }] },
  });
}

const mcpServers = (url: string, token: string, more = {}) =>
  json({ mcpServers: { skillyard: { ...more, url: `${url}/api/mcp`, headers: bearer(token) } } });

const INSTALL_PLUGIN = phrase("Run this command to install the Skillyard plugin");

export const SETUPS = {
  "claude-code": ({ url, token }) => [
    {
      title: INSTALL_PLUGIN,
      text: installPlugin(url, token, "claude-code"),
      note: phrase(
        "The plugin connects to the catalog, installs your required collections, updates skills at startup, blocks recalled skills and reports usage. To add other collections, type /plugin in Claude Code. On Windows, run the command in Git Bash.",
      ),
    },
  ],
  codex: ({ url, token, reportToken }) => [
    {
      title: INSTALL_PLUGIN,
      text: installPlugin(url, token, "codex"),
      note: phrase(
        "The plugin connects to the catalog, installs your required collections and blocks recalled skills. Trust its hooks when Codex asks. To add other collections, type /plugins in Codex.",
      ),
    },
    {
      title: phrase("Add this to ~/.codex/config.toml to track skill usage"),
      text: `[otel.exporter.otlp-http]\nendpoint = "${url}/api/otlp/v1/logs"\nprotocol = "binary"\nheaders = { Authorization = "Bearer ${reportToken}" }`,
      note: phrase(
        "Codex sends its whole log, which can include commands and their output. Skillyard keeps only the skill, user, client and time.",
      ),
    },
  ],
  cursor: ({ url, token }) => [
    {
      title: phrase("Merge this into ~/.cursor/mcp.json"),
      text: mcpServers(url, token),
      note: phrase(
        "To get collections in Cursor, ask an admin to push a mirror to your git host from Settings → Sources, and import it in Cursor as a team marketplace.",
      ),
    },
    {
      title: phrase("Cursor Enterprise: export OpenTelemetry logs to this address to track skill usage"),
      text: `${url}/api/otlp`,
      note: phrase(
        "An admin sets this once for the whole team, with a service account's token that can only report usage.",
      ),
    },
  ],
  mcp: ({ url, token }) => [
    { title: phrase("Server URL (Streamable HTTP)"), text: `${url}/api/mcp` },
    { title: phrase("Request header"), text: `Authorization: Bearer ${token}` },
  ],
  cli: ({ url, token }) => [
    {
      title: phrase("Set these environment variables"),
      text: `export SKILLYARD_URL=${url}\nexport SKILLYARD_TOKEN=${token}`,
    },
    { title: phrase("Or paste this token when skillyard login asks"), text: token },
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
      title: phrase("Codex: .codex/config.toml"),
      text: `[mcp_servers.skillyard]\nurl = "${url}/api/mcp"\nbearer_token_env_var = "SKILLYARD_TOKEN"`,
    },
    { title: phrase("Cursor: .cursor/mcp.json"), text: mcpServers(url, "${env:SKILLYARD_TOKEN}") },
  ],
} satisfies Record<string, (access: SetupCredentials) => Instruction[]>;

export type SetupName = keyof typeof SETUPS;
