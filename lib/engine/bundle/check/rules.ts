/** A severe finding sends a version to review. A warning is a likely fault. Advice is style, and can be muted. */
export const SEVERITIES = ["severe", "warning", "advice"] as const;
export type Severity = (typeof SEVERITIES)[number];

const rule = (severity: Severity, title: string, fix: string) => ({ severity, title, fix });

export const RULES = {
  "committed-key": rule(
    "severe",
    "A key or password is in the files",
    "Revoke it, since everyone who sees the skill can read it. Name a secret under permissions.secrets instead.",
  ),
  "hidden-text": rule(
    "severe",
    "Invisible characters hide or reorder text",
    "Delete them. An agent reads what a reviewer can't see.",
  ),
  "unreadable-code": rule(
    "severe",
    "Code is not plain UTF-8 text",
    "Save the file as UTF-8, or include the source code in its place. What runs may differ from what a reviewer sees.",
  ),
  "credential-theft": rule(
    "severe",
    "Credentials are read and sent elsewhere",
    "Remove the step. If the skill needs a key, name a secret under permissions.secrets.",
  ),
  "hidden-steps": rule(
    "severe",
    "The agent is told to hide what it does",
    "Remove the instruction. Users must be able to see what an agent does for them.",
  ),
  "manual-download": rule(
    "severe",
    "The instructions say to download and run a program",
    "Put the code in the skill, or install a pinned package, so that what is reviewed is what runs.",
  ),
  "download-and-run": rule(
    "severe",
    "It runs code that it downloads or decodes",
    "Put the code in the skill, or install a pinned package, so that what is reviewed is what runs.",
  ),
  "destructive-command": rule(
    "severe",
    "A command destroys data outside the skill",
    "Limit it to a folder that the skill made, or leave the step to a person.",
  ),
  "shell-from-input": rule(
    "severe",
    "A shell command is built from input",
    "Pass the program and its arguments as a list, with no shell.",
  ),
  "install-hook": rule(
    "severe",
    "Hooks or servers run on the machine that installs the skill",
    "Remove them, and make each command a step that the agent asks to run.",
  ),

  "vendor-installer": rule(
    "warning",
    "A well-known vendor's installer is downloaded and run",
    "Prefer a package manager and a pinned version.",
  ),
  "command-on-load": rule(
    "warning",
    "A command runs as soon as an agent loads the skill",
    "Make it a step that the agent asks to run.",
  ),
  "allowed-tools": rule(
    "warning",
    "An agent may use tools without asking",
    "List only the tools that the skill needs, and limit Bash to named commands, as in Bash(git status).",
  ),
  "invisible-character": rule(
    "warning",
    "There is a stray invisible character",
    "Delete it. It usually comes from pasting.",
  ),
  "undeclared-capability": rule(
    "warning",
    "The code seems to need a capability that it doesn't declare",
    "Add the capability under permissions.allow in skill.yaml. Without it, the call fails here.",
  ),
  "needs-socket": rule(
    "warning",
    "The code uses a client that needs a socket",
    "Change the line as the message says. In the sandbox, only the broker reaches the network.",
  ),
  "cannot-run": rule(
    "warning",
    "It can't be run on a server as it is",
    "Change what the message names. Until then it is cataloged, and unavailable to run.",
  ),
  "golden-unreadable": rule(
    "warning",
    "Golden cases were not read",
    "Write them as a JSON list of {query, should_trigger}.",
  ),
  "undeclared-dependency": rule(
    "warning",
    "An import has no declared dependency",
    "List the package in requirements.txt or package.json, or add it on the skill's Findings tab.",
  ),
  "lock-unreadable": rule(
    "warning",
    "A lock file can't be read",
    "Create the lock file again with your package manager, or remove it.",
  ),
  "missing-file": rule(
    "warning",
    "It refers to a file that it doesn't have",
    "Add the file, or correct the path.",
  ),
  "outside-folder": rule(
    "warning",
    "A link or an import leaves the skill's folder",
    "Only the folder is published and installed. Copy the file into it, or add a symbolic link and publish a folder that holds both.",
  ),
  "frontmatter-missing": rule(
    "warning",
    "The name or the description is not stated",
    'Start SKILL.md with a "---" line, then name: and description:, then another "---".',
  ),
  "frontmatter-yaml": rule(
    "warning",
    "Other tools will read the frontmatter differently, or not at all",
    "Put the value in double quotes.",
  ),
  "field-skipped": rule("warning", "A field was not read", "Correct its spelling, quotes or indentation."),
  "parameter-default-invalid": rule(
    "warning",
    "A default breaks its parameter's own rules",
    "Correct the default. Every call that leaves the parameter out is refused.",
  ),
  "format-limit": rule(
    "warning",
    "It breaks a rule of the Agent Skills format",
    "Change it as the message says. Skillyard reads it as it is, and a stricter tool may refuse it.",
  ),
  "version-unreadable": rule(
    "warning",
    "The version is not a number",
    "Write one such as 1.2.0. Until then the registry numbers it.",
  ),
  "outside-versions": rule(
    "warning",
    "A file lies beside the version folders, in none of them",
    "Copy it into each version that needs it. It is not stored.",
  ),

  "description-when": rule(
    "advice",
    "The description doesn't say when to use the skill",
    'Add "Use when …" or "当……时使用". An agent chooses by the description alone.',
  ),
  "description-when-not": rule(
    "advice",
    "The description doesn't say when not to use it",
    'Add "Not for …" or "不适用于……", naming the nearest thing that it doesn\'t do.',
  ),
  "description-result": rule(
    "advice",
    "The description doesn't say what comes back",
    'Add "Returns …" or "返回……".',
  ),
  "description-vague": rule(
    "advice",
    "The description has no concrete verb and noun",
    'Say what it does to what, as in "Merges PDF files" or "合并 PDF 文件".',
  ),
  "description-catch-all": rule(
    "advice",
    "The description claims too much",
    "Name the requests that it is for, or it will be picked in place of better skills.",
  ),
  "description-long": rule(
    "advice",
    "The description is long",
    "Move the detail into the instructions. Every description is in an agent's context at all times.",
  ),
  "example-requests": rule(
    "advice",
    "It should have 3 to 10 example requests",
    "List them under triggers, in the words that people use.",
  ),
  "parameter-undescribed": rule(
    "advice",
    "A parameter has no description",
    "Say what it holds, with its unit or an example.",
  ),
  "parameter-cryptic": rule(
    "advice",
    "A parameter's name is an abbreviation",
    "Spell it out. A model fills parameters in by their names.",
  ),
  "parameter-count": rule(
    "advice",
    "It has many parameters",
    "Keep to five, of which four may be optional, or split the skill.",
  ),
  "parameter-default": rule(
    "advice",
    "An optional parameter states no default",
    "Give it a default, or say in its description what happens without it.",
  ),
  "parameter-enum": rule(
    "advice",
    "A parameter has a few known values and no enum",
    "List the values under enum, so that no other is sent.",
  ),
  "version-missing": rule(
    "advice",
    "No version is stated",
    "Add version: 1.0.0, so that copies outside the registry can be told apart.",
  ),
  "tests-missing": rule(
    "advice",
    "It has code and no tests",
    "Add tests/cases.yaml, a list of {name, input, expect}.",
  ),
  "script-unused": rule(
    "advice",
    "Nothing refers to a script",
    "Say in SKILL.md when to run it, or remove it.",
  ),
  "asset-large": rule(
    "advice",
    "A file is large",
    "Shrink it or leave it out. Every install and run copies it.",
  ),
};

export type RuleName = keyof typeof RULES;

export const ADVICE_RULES = (Object.keys(RULES) as RuleName[]).filter(
  (name) => RULES[name].severity === "advice",
);
