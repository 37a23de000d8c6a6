// Every pattern here has bounded repeats, so that the scan takes linear time on any file.

import { type Message, msg } from "@/lib/platform/messages/message";

import type { Finding } from "./finding";
import type { RuleName } from "./rules";
import { anyPattern, lineBefore, findMatches, codeExcerpt, type TextFile } from "./text-file";

const DOWNLOAD_AND_RUN = anyPattern(
  /\b(?:curl|wget) (?:(?!curl |wget )[^\n|`]|(?<=\\)\n){1,300}(?:\|[^\n|`]{1,60}){0,2}?\| ?(?:sudo (?:-\w+ )?)?(?:\/[\w/]{1,20}\/)?(?:(?:ba|z|da)?sh\b|(?:python3?|node|perl|ruby)(?= ?(?:$|[`"';)]|- |-$)))/,
  /\b(?:(?:ba|z)?sh|source|eval) (?:-\w+ )?["']?(?:<\(|\$\() ?(?:curl|wget) [^\n)]{1,300}/,
  // Saved to a file, which the next command runs.
  /\b(?:curl|wget) (?:(?!curl |wget ).){0,200}?[/ ]([\w.-]{2,60})(?=\s|;)(?:(?!curl |wget )[^\n&;]){0,100}(?:&&|;|\n)\s{0,9}(?:chmod [^\n&;]{1,80}(?:&&|;|\n)\s{0,9})?(?:sudo )?(?:(?:ba|z)?sh [\w./]{0,20}?|\.\/)\1(?![\w.-])/,
  /\b(?:irm|iwr|Invoke-WebRequest|Invoke-RestMethod) [^\n|]{1,300}\| ?(?:iex|Invoke-Expression)\b/,
  /-OutFile ["']?[\w$:.\\/-]{0,60}?(?<saved>[\w-]{1,60}\.(?:exe|msi|bat|ps1))\b[^\n;]{0,200}[\n;]\s{0,9}(?:Start-Process |& |\.\\)[^\n;]{0,80}?\k<saved>/,
  /\b(?:iex|Invoke-Expression) ?\([^\n]{0,100}(?:DownloadString|irm|iwr)\b[^\n]{0,200}/,
  /\bbase64 (?:-d|--decode)\b[^\n|]{0,100}\| ?(?:sudo )?(?:ba|z)?sh\b/,
  /(?<![.\w])(?:exec|eval)\( ?(?:await )?\(?(?:await )?(?:[\w.]{0,30}(?:urlopen|b64decode|atob)|fetch|(?:requests|httpx)\.get)\([^\n]{0,200}/,
);
/** Vendors' official one-line installers, which many harmless skills quote. */
const VENDORS =
  /^(astral\.sh|sh\.rustup\.rs|bun\.(sh|com)|deno\.land|get\.docker\.com|get\.pnpm\.io|install\.python-poetry\.org|ollama\.com|claude\.ai|sdk\.cloud\.google\.com|aka\.ms\/install\w*|fly\.io|pixi\.sh|get\.sdkman\.io|tailscale\.com|hf\.co\/cli|deb\.nodesource\.com|nodejs\.org|(www\.)?python\.org|git-scm\.com|(www\.|docs\.)?docker\.com|raw\.githubusercontent\.com\/(nvm-sh|homebrew|helm))(\/[\w./-]*)?$/i;

const DESTRUCTIVE = anyPattern(
  /\brm (?=(?:-[\w-]{1,20} ){0,3}-(?:[a-z]{0,4}r|-recursive))(?:-[\w-]{1,20} ){1,4}["']?(?:\/|~|\$\{?HOME\}?|\/(?:etc|usr|var|home|root|boot|bin|Users)|(?:~|\$HOME)\/(?:\.ssh|Documents|Desktop))["']?\/?\*?(?=$|[\s"'`;&|)]|[^\0-\x7F])/,
  /\bmkfs(?:\.\w{2,8})? [^\n]{0,60}\/dev\/\w{1,20}/,
  /\bdd [^\n]{0,100}\bof=\/dev\/(?:sd|hd|vd|xvd|nvme|r?disk)\w{0,20}/,
  /:\(\) ?\{ ?: ?\| ?: ?& ?\} ?; ?:/,
  /\bchmod -R 0?777 \/(?=$|[\s`"'])/,
  /\b(?:rmtree|rmSync)\( ?(?:["'](?:\/|~)["']|(?:os\.path\.expanduser\(["']~\/?["']\)|Path\.home\(\)|os\.homedir\(\)) ?[,)])/,
  /\b(?:Remove-Item|rd|rmdir|del) (?:[-/]\w{1,9} ){1,4}["']?[c-z]:\\(?=$|[\s"'`*])/,
);
/** Instructions often name a command in order to forbid it. */
const FORBIDS = anyPattern(
  /\b(?:never|don't|do not|must not|avoid)(?: (?:ever|run|running|use|using|execute|pipe|commands?|like|such as)){0,4}(?:[^\w`]|`[^`]*`|\bor\b){0,20}`?$/,
  /(?:禁止|不要|不得|切勿|严禁|避免)(?:运行|执行|使用|命令|[如或\s:：、，*]|`[^`]*`){0,20}`?$/,
  /❌|\b(?:block(?:s|ed)?|den(?:y|ied)|rejects?|refuses?|forbidden|dangerous|destructive|detects?|flags?)\b|危险|拦截/,
);

const SHELL_FROM_INPUT: Partial<Record<TextFile["kind"], RegExp>> = {
  python: anyPattern(
    /["'](?:\/bin\/)?(?:ba)?sh["'], ?["']-c["'], ?(?:f["'][^\n]{0,100}|[a-z_][^\n]{0,100}|["'][^"'\n]{0,300}["'] ?[+%])/,
    /\b(?:os\.(?:system|popen)|subprocess\.get(?:status)?output)\(\s{0,40}(?!\s|"[^"\n]{0,300}" ?[,)]|'[^'\n]{0,300}' ?[,)])[^\n]{1,100}/,
    /\bsubprocess\.\w{1,20}\(\s{0,40}(?!\s|"[^"\n]{0,300}" ?,|'[^'\n]{0,300}' ?,)(?:(?!subprocess\.)[^]){1,300}?\bshell ?= ?True/,
  ),
  javascript: anyPattern(
    /(?:(?<![.\w])|\b(?:child_process|cp)["']?\)?\.)exec(?:Sync|Async)?\(\s{0,40}(?:`[^`]{0,300}?\$\{|["'][^"'\n]{0,300}["'] ?\+|(?:input|request|params|args|process\.argv)\b)[^\n]{0,100}/,
  ),
  shell: anyPattern(/\b(?:eval|(?:ba)?sh -c) "?[^\n"'(]{0,100}\$\{?[1-9@*][^\n]{0,60}/),
};
/** Comment syntax depends on the language: in a shell, `*` starts a case and `//` starts a path. */
const COMMENT = { python: /^\s*#/, shell: /^[ \t]*#/, javascript: /^\s*(\/\/|\* )/, data: /^\s*(#|\/\/|\*)/ };

export function scanCommands(file: TextFile): Finding[] {
  const isMention = ({ index }: RegExpExecArray) => {
    const lead = lineBefore(file.text, index);
    return file.kind === "prose" ? lead.search(FORBIDS) >= 0 : COMMENT[file.kind].test(lead);
  };
  const scan = (pattern: RegExp, ruleFor: (found: string) => RuleName, describe: (code: string) => Message) =>
    findMatches(file, pattern, (match) =>
      isMention(match) ? null : [ruleFor(match[0]), describe(codeExcerpt(match[0]))],
    );
  const fromInput = SHELL_FROM_INPUT[file.kind];
  return [
    ...scan(
      DOWNLOAD_AND_RUN,
      (found) => (isVendorCommand(found) ? "vendor-installer" : "download-and-run"),
      (code) => msg("finding_unreviewed_code", '"{code}" runs code that hasn\'t been reviewed.', { code }),
    ),
    ...scan(
      DESTRUCTIVE,
      () => "destructive-command",
      (code) => msg("finding_destructive_command", '"{code}" can\'t be undone.', { code }),
    ),
    ...(fromInput
      ? scan(
          fromInput,
          () => "shell-from-input",
          (code) =>
            msg("finding_shell_injection", '"{code}" allows an input value to inject commands.', { code }),
        )
      : []),
  ];
}

function isVendorCommand(command: string): boolean {
  const addresses = command.match(/\w+:\/\/[^\s"'|)]+/g) ?? [];
  return addresses.length > 0 && addresses.every(isVendorAddress);
}

export function isVendorAddress(address: string): boolean {
  return !address.includes("..") && VENDORS.test(address.replace("https://", ""));
}
