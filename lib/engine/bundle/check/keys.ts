import { lintSource } from "@secretlint/core";
import { secretLintProfiler } from "@secretlint/profiler";
import { rules } from "@secretlint/secretlint-rule-preset-recommend";

import { msg } from "@/lib/platform/messages/message";

import type { Finding } from "./finding";
import { addFinding, findMatches, type TextFile } from "./text-file";

// The profiler can't be turned off. It keeps every mark forever, and searches them all for each new one.
secretLintProfiler.mark = () => {};

// secretlint is slower than linear, so a long file is scanned in pieces that overlap by more than any key's length.
const [PIECE_LENGTH, OVERLAP] = [100_000, 11_000];
/** Placeholders that documentation uses instead of a real key. */
const PLACEHOLDER =
  /example|x{4}|your|placeholder|dummy|changeme|\*{3}|\.{3}|[<{$]|:(pass(word|wd)?|secret|pwd|test|postgres|root|admin)\d*@|@(localhost|127\.0\.0\.1|host|db)\b/i;

/** Keys that secretlint doesn't know: Google, Alibaba Cloud, and model services such as DeepSeek. */
const OTHER_KEYS = /\b(?:AIza[\w-]{35}|LTAI[A-Za-z\d]{16,20}|sk-[\da-f]{32})(?![\w-])/g;

const config = {
  rules: rules
    // This rule would let a comment in the file turn the other rules off.
    .filter(({ meta }) => !meta.id.endsWith("filter-comments"))
    .map((rule) => ({
      id: rule.meta.id,
      rule,
      options: { enableIDScanRule: true },
      allowMessageIds: ["AWSAccountID"],
    })),
};

/** Reports the kind and location of each key, but never the key itself. */
export async function scanForKeys(file: TextFile): Promise<Finding[]> {
  const others = findMatches(file, OTHER_KEYS, ([key]) =>
    PLACEHOLDER.test(key)
      ? null
      : ["committed-key", msg("finding_api_key", "This looks like a real API key.")],
  );
  return [...(await scanWithLibrary(file)), ...others];
}

async function scanWithLibrary(file: TextFile): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (let start = 0; start < file.text.length; start += PIECE_LENGTH) {
    const content = file.text.slice(start, start + PIECE_LENGTH + OVERLAP);
    // Use a made-up file name, because some real names make secretlint open the file.
    const source = { content, filePath: "file.txt", ext: ".txt", contentType: "text" } as const;
    const { messages } = await lintSource({ source, options: { config, noPhysicFilePath: true } });
    for (const { range, ruleId } of messages) {
      const [from, to] = range;
      // A match that starts in the overlap belongs to the next piece.
      if (from >= PIECE_LENGTH || PLACEHOLDER.test(content.slice(from, Math.min(to, from + 200)))) continue;
      const kind = ruleId.replace(/.*rule-/, "").replaceAll("-", " ");
      const message = msg("finding_credential", "This looks like a real credential ({kind}).", { kind });
      addFinding(findings, file, [start + from, start + to], ["committed-key", message]);
    }
  }
  return findings;
}
