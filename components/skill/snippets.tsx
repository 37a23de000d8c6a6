import { useT } from "#use-t";
import { CopyBlock } from "@/components/ui/copy";
import { Section } from "@/components/ui/layout";
import { isRunnable } from "@/lib/engine/bundle/manifest/manifest";
import { exampleInput, listParameters } from "@/lib/engine/bundle/manifest/parameters";
import type { SkillDetail } from "@/lib/features/registry/catalog/get-skill";
import { stringifyJson } from "@/lib/platform/json/json";

/** Quotes JSON for a shell. The example comes from the skill's author, and must not run as a command. */
const quoted = (value: object) => `'${stringifyJson(value).replaceAll("'", String.raw`'\''`)}'`;

export function Snippets({
  skill: { id, manifest, cannotInstall },
  serverUrl,
}: {
  skill: SkillDetail;
  serverUrl: string;
}) {
  const t = useT();
  const blanks = listParameters(manifest.inputSchema).flatMap(({ name, required }) =>
    required ? [[name, "…"] as const] : [],
  );
  const input = { ...Object.fromEntries(blanks), ...exampleInput(manifest.inputSchema) };
  const runs = isRunnable(manifest);
  const curl = [
    `curl ${serverUrl}/api/v1/runs`,
    '-H "Authorization: Bearer $SKILLYARD_TOKEN"',
    "-H 'Content-Type: application/json'",
    `-d ${quoted({ skill: id, input, waitSeconds: 30 })}`,
  ];
  const snippets = {
    // oxlint-disable-next-line skillyard/no-inline-text -- A command.
    [t("Install in an agent")]: !cannotInstall && `skillyard install ${id}`,
    // oxlint-disable-next-line skillyard/no-inline-text -- A command.
    [t("Run from the command line")]: runs && `skillyard run ${id} --input ${quoted(input)}`,
    [t("Call over HTTP")]: runs && curl.join(" \\\n  "),
    [t("Call over MCP")]: runs
      ? `run_skill ${stringifyJson({ skill: id, input })}`
      : `load_skill ${stringifyJson({ skill: id })}`,
  };
  return (
    <Section title={t("Command line and API")}>
      {Object.entries(snippets).map(
        ([label, text]) =>
          text && (
            <div key={label} className="space-y-1">
              <p className="text-xs text-muted">{label}</p>
              <CopyBlock text={text} />
            </div>
          ),
      )}
    </Section>
  );
}
