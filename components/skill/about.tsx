import type { ReactNode } from "react";

import { useT } from "#use-t";
import { CHAIN_PERMISSIONS, SkillSteps } from "@/components/chain/skill-steps";
import { describedParameters } from "@/components/run/described-parameters";
import { CopyId } from "@/components/ui/copy";
import { DetailList, List, Section, WithAside } from "@/components/ui/layout";
import { LongText } from "@/components/ui/long-text";
import type { Parameter } from "@/lib/engine/bundle/manifest/parameters";
import { hasPlainScripts } from "@/lib/engine/bundle/manifest/scripts";
import type { SkillDetail } from "@/lib/features/registry/catalog/get-skill";
import { stringifyJson } from "@/lib/platform/json/json";
import { anyOf, listOf, type Message, msg } from "@/lib/platform/messages/message";

import { HowToUse } from "./how-to-use";
import { Permissions } from "./permissions";
import { SkillMarkdown } from "./skill-markdown";
import { Snippets } from "./snippets";
import { Tags } from "./tags";

interface Props {
  skill: SkillDetail;
  canStart: boolean;
  mayTry: boolean;
  serverUrl: string;
  /** More sections for the side column. */
  aside: ReactNode;
}

export function About({ skill, canStart, mayTry, serverUrl, aside: more }: Props) {
  const t = useT();
  const { executor, prompt, chain, inputSchema, grants, model, concurrency, needs } = skill.manifest;
  const packages = [
    ...needs.packages.python.map((line) => line.split(" --hash")[0]),
    ...Object.entries(needs.packages.npm).map((entry) => entry.join("@")),
    ...(needs.addedPackages ?? []).map(({ spec }) => spec),
  ];
  const parameters = describedParameters(t, inputSchema);
  const inputs = skill.manifest.describedInputs;
  const details = {
    [t("ID")]: <CopyId id={skill.id} />,
    [t("Version")]: skill.version,
    [t("Digest")]: <CopyId id={skill.digest}>{skill.digest.slice(0, 19)}</CopyId>,
    [t("Owner")]: skill.ownerGroup
      ? t("{name} (group)", { name: skill.ownerGroup })
      : (skill.owner ?? t("Built-in example")),
    [t("Tags")]: skill.tags.length > 0 && <Tags tags={skill.tags} />,
    [t("Entry point")]: executor && !hasPlainScripts(skill.manifest) && (
      <span className="font-mono text-xs">
        {[executor.file, executor.function].filter(Boolean).join(":")}
      </span>
    ),
    [t("Prompt")]: prompt && <span className="font-mono text-xs">{prompt.file}</span>,
    [t("Model")]: grants.capabilities.includes("llm.chat") && (model.name ?? t("Server default")),
    [t("Limits")]: [
      (executor ?? prompt) &&
        t("{count, number}-second timeout", { count: (executor ?? prompt)!.timeoutSeconds }),
      executor && t("{size} MB of memory", { size: executor.memoryMb }),
      concurrency &&
        t("{count, plural, one {# concurrent run} other {# concurrent runs}}", { count: concurrency }),
    ]
      .filter(Boolean)
      .join(" · "),
    [t("Requirements")]: [...needs.pythonVersions.map((range) => `Python ${range}`), ...needs.programs].join(
      ", ",
    ),
    [t("Packages")]: packages.join(", "),
  };
  const aside = (
    <>
      <DetailList details={details} />
      <Section title={t("Permissions")}>
        {executor || grants.capabilities.length > 0 ? (
          <Permissions grants={grants} risk={skill.risk} />
        ) : (
          <p className="text-muted">
            {chain ? t(CHAIN_PERMISSIONS) : t("None. This skill only gives instructions to an agent.")}
          </p>
        )}
        <p className="text-xs text-muted">
          {t(
            "The risk level applies to runs on this server. A copy installed in an agent runs without this sandbox or its approvals.",
          )}
        </p>
      </Section>
      {more}
    </>
  );

  return (
    <WithAside aside={aside}>
      <HowToUse skill={skill} canStart={canStart} mayTry={mayTry} />
      {inputs.length > 0 && (
        <Section title={t("Inputs")}>
          <DetailList
            details={Object.fromEntries(inputs.map(({ name, description }) => [name, description]))}
          />
        </Section>
      )}
      {parameters.length > 0 && (
        <Section title={t("Parameters")}>
          <List>
            {parameters.map((parameter) => (
              <ParameterRow key={parameter.name} {...parameter} />
            ))}
          </List>
        </Section>
      )}
      {chain && <SkillSteps chain={chain} namespace={skill.namespace} />}
      <Section title={t("Instructions for the agent")}>
        {skill.instructions.trim() ? (
          <div className="rounded-lg border p-4">
            <SkillMarkdown skill={skill} text={skill.instructions} />
          </div>
        ) : (
          <p className="text-muted">{t("This version has a description but no instructions.")}</p>
        )}
      </Section>
      <Snippets skill={skill} serverUrl={serverUrl} />
    </WithAside>
  );
}

const TYPE_NAMES = new Map<unknown, Message>([
  ["string", msg("parameter_text", "text")],
  ["number", msg("parameter_number", "number")],
  ["integer", msg("parameter_integer", "whole number")],
  ["boolean", msg("parameter_boolean", "yes or no")],
  ["array", msg("parameter_list", "list")],
  ["object", msg("parameter_object", "set of fields")],
  ["file", msg("parameter_file", "file")],
]);

function ParameterRow({ name, required, schema }: Parameter) {
  const t = useT();
  const types = [schema.format === "file" ? "file" : schema.type]
    .flat()
    .flatMap((type) => TYPE_NAMES.get(type) ?? []);
  const notes = [
    types.length > 0 && t("type: {types}", { types: anyOf(types) }),
    required ? t("required") : t("optional"),
    Array.isArray(schema.enum) &&
      t("one of: {values}", { values: listOf(schema.enum.map((value) => stringifyJson(value))) }),
    schema.default !== undefined && t("default: {value}", { value: stringifyJson(schema.default) }),
  ];
  return (
    <li className="space-y-0.5 px-3 py-2.5 wrap-anywhere">
      <p>
        <span className="mr-2 font-mono text-xs font-semibold">{name}</span>{" "}
        <span className="text-xs text-muted">{notes.filter(Boolean).join(" · ")}</span>
      </p>
      {typeof schema.description === "string" && (
        <div>
          <LongText text={schema.description} />
        </div>
      )}
    </li>
  );
}
