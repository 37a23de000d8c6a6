import { useT } from "#use-t";
import { Badge } from "@/components/ui/badge";
import { Code } from "@/components/ui/code";
import { Section } from "@/components/ui/layout";
import { snippetLanguageOf } from "@/lib/engine/bundle/manifest/snippet";
import type { RunView } from "@/lib/features/runs/shared/run-view";
import { phrase } from "@/lib/platform/messages/message";

import { FileList } from "./file-list";

const TITLES = {
  python: phrase("Python snippet"),
  javascript: phrase("JavaScript snippet"),
  shell: phrase("Shell snippet"),
};

/** Shows all of the code, with no line cut off or scrolled out of view, since an approval covers all of it. */
export function SnippetCode({ run: { input, inputFiles, token, status } }: { run: RunView }) {
  const t = useT();
  const language = snippetLanguageOf(input);
  return (
    <>
      <Section
        title={t(TITLES[language])}
        aside={token && <Badge tone="accent">{t("Written by an agent or a program")}</Badge>}
      >
        <p className="text-muted">
          {status === "waiting_approval"
            ? t(
                "The requester sent this code. It is not part of the skill and has not been reviewed. Approving lets exactly this code run once. The code can use the skill's files, but has no access to the network, connections or secrets.",
              )
            : t("The requester sent this code. It is not part of the skill.")}
        </p>
        <Code
          numbered
          text={typeof input.code === "string" ? input.code : ""}
          language={language}
          className="wrap-anywhere whitespace-pre-wrap"
        />
      </Section>
      {inputFiles.length > 0 && (
        <Section title={t("Input files")}>
          <FileList files={inputFiles} />
        </Section>
      )}
    </>
  );
}
