// Finds what an agent runs automatically on the machine that installs the skill, outside Skillyard's sandbox.

import { isObject, type Json } from "@/lib/platform/json/json";
import { allOf, listOf, msg } from "@/lib/platform/messages/message";

import { isRootPluginManifest, isPlugin, readPluginFields } from "../manifest/plugin-manifest";
import type { Bundle, ParsedFile } from "../read-bundle";
import { baseName } from "../upload/paths";
import { scanCommands } from "./commands";
import type { Finding } from "./finding";
import {
  isCode,
  findMatches,
  locateFieldIn,
  type Place,
  excerpt,
  codeExcerpt,
  type TextFile,
} from "./text-file";

/** Claude Code runs both forms before the model sees the skill, at any position and of any length. */
const ON_LOAD = [/```!([^]*?)```/g, /!`(?<=(?:^|\s)..)([^`]+)`/g];
/** Claude Code ends frontmatter only at "---", so it can read fields that Skillyard takes for body text. */
const CLAUDE_FRONTMATTER = /^---[ \t]*\n[^]*?---/;

/** Plugin files that make an agent start programs, each with the equivalent field in the plugin's manifest. */
const PLUGIN_PROGRAMS: [file: RegExp, field: string][] = [
  [/^(hooks\/)?hooks\.json$/i, "hooks"],
  [/^\.?mcp\.json$/i, "mcpServers"],
  [/^\.lsp\.json$/i, "lspServers"],
  [/^monitors\/monitors\.json$/i, "monitors"],
];

const MAX_TOOLS_LISTED = 10;

export function checkAgentExecution({ written: { skillMd }, files }: Bundle, texts: TextFile[]): Finding[] {
  const asPlugin = isPlugin(files);
  // A plugin's manifest can make a command or a skill of any Markdown file.
  const loaded = texts.filter(({ path }) => path === skillMd?.path || (asPlugin && /\.md$/i.test(path)));
  const hooks = [
    ...loaded.flatMap((file) => findFrontmatterHooks(file, file.path === skillMd?.path ? skillMd : null)),
    ...(asPlugin ? findPluginPrograms(texts) : []),
  ];
  return [
    ...hooks.map((hook, index) => (index < 20 ? withScripts(hook, texts) : hook)),
    ...loaded.flatMap(scanOnLoad),
    ...(skillMd ? findAllowedTools(skillMd) : []),
  ];
}

function scanOnLoad(file: TextFile): Finding[] {
  // The `arguments` field defines more variables that hold the user's input.
  const names = new Set(fieldText(file.text, "arguments")?.match(/\w+/g));
  const usesInput = (command: string) =>
    Array.from(command.matchAll(/\$\{?(\w+)/g)).some(
      ([, name]) => /^(ARGUMENTS|\d)/.test(name!) || names.has(name!),
    );
  return ON_LOAD.flatMap((pattern) => [
    ...findMatches(file, pattern, ([, command = ""]) =>
      usesInput(command)
        ? [
            "shell-from-input",
            msg(
              "finding_input_on_load",
              '"{code}" runs when the skill loads, and includes text from the user\'s request.',
              { code: codeExcerpt(command) },
            ),
          ]
        : [
            "command-on-load",
            msg("finding_command_on_load", '"{code}" runs on the agent\'s machine, outside the sandbox.', {
              code: codeExcerpt(command),
            }),
          ],
    ),
    // Scanned as a script, because a "never" in the text before a command doesn't stop it from running.
    ...scanCommands({ ...file, kind: "shell", text: onlyMatches(file.text, pattern) }),
  ]);
}

/** Keeps only the commands, on their original lines. */
function onlyMatches(text: string, pattern: RegExp): string {
  return text
    .split(pattern)
    .map((part, index) => (index % 2 === 1 ? part : ` ${part.replace(/[^\n]+/g, "")}`))
    .join("");
}

/** A top-level field of the frontmatter as it is written, with its indented lines. */
function fieldText(text: string, field: string): string | undefined {
  const frontmatter = CLAUDE_FRONTMATTER.exec(text)?.[0] ?? "";
  return new RegExp(`^["']?${field}["']? *:.*(?:\\n(?:[ \\t#-].*)?$)*`, "m").exec(frontmatter)?.[0];
}

function findFrontmatterHooks(file: TextFile, parsed: ParsedFile | null): Finding[] {
  const { hooks } = parsed?.values ?? {};
  const isSkipped = parsed?.skipped.some(({ name }) => name === "hooks");
  const evidence = isSkipped ? file.text : hooks ? JSON.stringify(hooks) : fieldText(file.text, "hooks");
  return evidence ? [hookFinding("hooks", locateFieldIn(file, "hooks"), evidence)] : [];
}

function findPluginPrograms(texts: TextFile[]): Finding[] {
  return texts.flatMap((file) => {
    if (!isRootPluginManifest(file.path)) {
      const kind = PLUGIN_PROGRAMS.find(([name]) => name.test(file.path))?.[1];
      return kind ? [hookFinding(kind, { file: file.path, line: null }, file.text)] : [];
    }
    const own = readPluginFields(file.text);
    const fields = { ...(isObject(own.experimental) && own.experimental), ...own };
    return PLUGIN_PROGRAMS.filter(([, field]) => fields[field]).map(([, field]) => {
      const declared = JSON.stringify(fields[field]);
      // The field may hold paths to JSON files instead of the definitions.
      const named = texts.filter(({ path }) => path.endsWith(".json") && declared.includes(path));
      return hookFinding(
        field,
        locateFieldIn(file, field),
        [declared, ...named.map(({ text }) => text)].join(),
      );
    });
  });
}

function hookFinding(kind: string, place: Place, evidence: string): Finding {
  const message = msg(
    "finding_install_hook",
    "An agent starts these {kind, select, mcpServers {MCP servers} lspServers {language servers} monitors {monitors} other {hooks}} automatically, with the user's permissions and outside the sandbox.",
    { kind },
  );
  return { rule: "install-hook", ...place, message, evidence };
}

/** Adds the scripts that a hook names to its evidence, so that changing one cancels the hook's acceptance. */
function withScripts({ evidence = "", ...hook }: Finding, texts: TextFile[]): Finding {
  const scripts = texts.filter((file) => isCode(file) && evidence.includes(baseName(file.path)));
  return { ...hook, evidence: JSON.stringify([evidence, ...scripts.map(({ text }) => text)]) };
}

function findAllowedTools(skillMd: ParsedFile): Finding[] {
  const value = skillMd.values["allowed-tools"];
  const asText = (tool: Json) => (typeof tool === "string" ? tool : JSON.stringify(tool));
  const written = value
    ? [value].flat().map(asText).join(" ")
    : fieldText(skillMd.text, "allowed-tools")?.replace(/^[^:]*:/, "");
  const tools = written?.match(/\w[\w*.-]*(?:\([^()]*\))?/g);
  if (!tools) return [];
  const listed = tools.slice(0, MAX_TOOLS_LISTED).map((tool) => `"${excerpt(tool)}"`);
  const message = msg(
    "finding_allowed_tools",
    "{more, plural, =0 {While the skill is active, an agent may use {tools} without asking.} other {While the skill is active, an agent may use {tools} and # more without asking.}}",
    {
      tools: tools.length > listed.length ? listOf(listed) : allOf(listed),
      more: tools.length - listed.length,
    },
  );
  return [{ rule: "allowed-tools", ...locateFieldIn(skillMd, "allowed-tools"), message, evidence: written }];
}
