import { type Message, phrase } from "@/lib/platform/messages/message";

/** A severe finding sends a version to review. A warning is a likely fault. Advice is style, and can be muted. */
export const SEVERITIES = ["severe", "warning", "advice"] as const;
export type Severity = (typeof SEVERITIES)[number];

const rule = (severity: Severity, title: Message, fix: Message) => ({ severity, title, fix });

export const RULES = {
  "committed-key": rule(
    "severe",
    phrase("A file contains a key or password"),
    phrase(
      "Revoke it, because anyone who can see the skill can read it. Declare a secret under permissions.secrets instead.",
    ),
  ),
  "hidden-text": rule(
    "severe",
    phrase("Invisible characters hide or reorder text"),
    phrase("Delete these characters. An agent can read text that a reviewer can't see."),
  ),
  "unreadable-code": rule(
    "severe",
    phrase("Code is not plain UTF-8 text"),
    phrase(
      "Save the file as UTF-8, or replace it with its source code. Otherwise the code that runs may differ from what a reviewer sees.",
    ),
  ),
  "credential-theft": rule(
    "severe",
    phrase("Credentials are read and sent elsewhere"),
    phrase("Remove the step. If the skill needs a key, declare a secret under permissions.secrets."),
  ),
  "hidden-steps": rule(
    "severe",
    phrase("The agent is told to hide its actions"),
    phrase("Remove the instruction. Users must be able to see what an agent does for them."),
  ),
  "manual-download": rule(
    "severe",
    phrase("The instructions say to download and run a program"),
    phrase("Include the code in the skill or install a pinned package, so that only reviewed code runs."),
  ),
  "download-and-run": rule(
    "severe",
    phrase("The skill runs downloaded or decoded code"),
    phrase("Include the code in the skill or install a pinned package, so that only reviewed code runs."),
  ),
  "destructive-command": rule(
    "severe",
    phrase("A command destroys data outside the skill"),
    phrase("Limit the command to a folder that the skill created, or leave this step to a person."),
  ),
  "shell-from-input": rule(
    "severe",
    phrase("A shell command is built from input"),
    phrase("Pass the program and its arguments as a list, without a shell."),
  ),
  "install-hook": rule(
    "severe",
    phrase("Hooks or servers run on the machine that installs the skill"),
    phrase("Remove them, and make each command a step that the agent asks permission to run."),
  ),

  "vendor-installer": rule(
    "warning",
    phrase("A well-known vendor's installer is downloaded and run"),
    phrase("Use a package manager and a pinned version if you can."),
  ),
  "command-on-load": rule(
    "warning",
    phrase("A command runs as soon as an agent loads the skill"),
    phrase("Make the command a step that the agent asks permission to run."),
  ),
  "allowed-tools": rule(
    "warning",
    phrase("An agent may use tools without asking"),
    phrase(
      "List only the tools that the skill needs, and limit Bash to specific commands, as in Bash(git status).",
    ),
  ),
  "invisible-character": rule(
    "warning",
    phrase("A file contains a stray invisible character"),
    phrase("Delete the character. It usually comes from pasted text."),
  ),
  "undeclared-capability": rule(
    "warning",
    phrase("The code seems to need an undeclared capability"),
    phrase(
      "Add the capability under permissions.allow in skill.yaml. Otherwise the call fails in Skillyard.",
    ),
  ),
  "needs-socket": rule(
    "warning",
    phrase("The code uses a client that needs a socket"),
    phrase("Change the line as suggested. Code in the sandbox can reach the network only through Skillyard."),
  ),
  "cannot-run": rule(
    "warning",
    phrase("The skill can't run on a server"),
    phrase("Fix the problem described. Until then, the skill is listed in the catalog but can't be run."),
  ),
  "golden-unreadable": rule(
    "warning",
    phrase("Golden cases couldn't be read"),
    phrase("Write them as a JSON list in which each item has query and should_trigger."),
  ),
  "evaluation-unreadable": rule(
    "warning",
    phrase("An evaluation case couldn't be read"),
    phrase("Give each case a prompt and its expectations. Until then, evaluations leave the case out."),
  ),
  "undeclared-dependency": rule(
    "warning",
    phrase("An imported package isn't declared"),
    phrase(
      "List the package in requirements.txt or package.json, or add it on the skill's page, under Files → Findings.",
    ),
  ),
  "lock-unreadable": rule(
    "warning",
    phrase("A lock file can't be read"),
    phrase("Regenerate the lock file with your package manager, or remove it."),
  ),
  "missing-file": rule(
    "warning",
    phrase("A referenced file is missing"),
    phrase("Add the file, or correct the path."),
  ),
  "outside-folder": rule(
    "warning",
    phrase("A link or import points outside the skill's folder"),
    phrase(
      "Only the skill's folder is published and installed. Copy the file into it, or add a symbolic link and publish a folder that contains both.",
    ),
  ),
  "frontmatter-missing": rule(
    "warning",
    phrase("The name or description is missing"),
    phrase('Start SKILL.md with a "---" line, then name: and description:, then another "---" line.'),
  ),
  "frontmatter-yaml": rule(
    "warning",
    phrase("Other tools may misread or reject the frontmatter"),
    phrase("Put the value in double quotes."),
  ),
  "field-skipped": rule(
    "warning",
    phrase("A field was ignored"),
    phrase("Check the field's spelling, quotes and indentation."),
  ),
  "parameter-default-invalid": rule(
    "warning",
    phrase("A parameter's default is not valid"),
    phrase("Correct the default. Until then, every call that omits the parameter is refused."),
  ),
  "format-limit": rule(
    "warning",
    phrase("The skill breaks a rule of the Agent Skills format"),
    phrase("Make the suggested change. Skillyard accepts the skill, but stricter tools may reject it."),
  ),
  "version-unreadable": rule(
    "warning",
    phrase("The version is not a valid number"),
    phrase("Use a number such as 1.2.0. Until then, Skillyard assigns version numbers."),
  ),
  "outside-versions": rule(
    "warning",
    phrase("A file is outside the version folders"),
    phrase("Copy the file into each version folder that needs it. Otherwise it isn't stored."),
  ),

  "description-when": rule(
    "advice",
    phrase("The description doesn't say when to use the skill"),
    phrase('Add "Use when …" or "当……时使用". An agent chooses a skill by its description alone.'),
  ),
  "description-when-not": rule(
    "advice",
    phrase("The description doesn't say when not to use the skill"),
    phrase('Add "Not for …" or "不适用于……", and name the most similar task that the skill doesn\'t handle.'),
  ),
  "description-result": rule(
    "advice",
    phrase("The description doesn't say what the skill returns"),
    phrase('Add "Returns …" or "返回……".'),
  ),
  "description-vague": rule(
    "advice",
    phrase("The description is too vague"),
    phrase('Use a specific verb and noun, as in "Merges PDF files" or "合并 PDF 文件".'),
  ),
  "description-catch-all": rule(
    "advice",
    phrase("The description is too broad"),
    phrase("Name the requests that the skill is for. Otherwise it may be chosen over more suitable skills."),
  ),
  "description-long": rule(
    "advice",
    phrase("The description is long"),
    phrase(
      "Move the details into the instructions. Every description takes up space in an agent's context at all times.",
    ),
  ),
  "example-requests": rule(
    "advice",
    phrase("The skill should have 3 to 10 example requests"),
    phrase("Add them as users would ask, under Example requests in the editor or triggers in the file."),
  ),
  "parameter-undescribed": rule(
    "advice",
    phrase("A parameter has no description"),
    phrase("Describe the value, with its unit or an example."),
  ),
  "parameter-cryptic": rule(
    "advice",
    phrase("A parameter's name is abbreviated"),
    phrase("Spell out the name. A model relies on names to fill in parameters."),
  ),
  "parameter-count": rule(
    "advice",
    phrase("The skill has many parameters"),
    phrase("Use at most five parameters, with at most four optional, or split the skill."),
  ),
  "parameter-default": rule(
    "advice",
    phrase("An optional parameter has no default"),
    phrase("Add a default, or say in the parameter's description what happens if it is omitted."),
  ),
  "parameter-enum": rule(
    "advice",
    phrase("A parameter with fixed values has no enum"),
    phrase("List the values under enum, so that callers can't send others."),
  ),
  "version-missing": rule(
    "advice",
    phrase("The version number is missing"),
    phrase("Add version: 1.0.0, so that copies outside Skillyard can be told apart."),
  ),
  "tests-missing": rule(
    "advice",
    phrase("The skill has code but no tests"),
    phrase("Add tests/cases.yaml, with a list of cases that each have name, input and expect."),
  ),
  "script-unused": rule(
    "advice",
    phrase("A script is never referenced"),
    phrase("Say in SKILL.md when to run the script, or remove it."),
  ),
  "asset-large": rule(
    "advice",
    phrase("A file is large"),
    phrase("Shrink or remove the file. Every install and run copies it."),
  ),
};

export type RuleName = keyof typeof RULES;

export const ADVICE_RULES = (Object.keys(RULES) as RuleName[]).filter(
  (name) => RULES[name].severity === "advice",
);
