import type { ReactNode } from "react";

import { useT } from "#use-t";
import { revealHidden } from "@/components/ui/format";
import { Section } from "@/components/ui/layout";
import { TextLink } from "@/components/ui/link";
import { LongText } from "@/components/ui/long-text";
import type { SkillKind } from "@/lib/engine/bundle/manifest/kind";
import type { SkillDetail } from "@/lib/features/registry/catalog/get-skill";
import { type Message, phrase } from "@/lib/platform/messages/message";
import { withQuery } from "@/lib/surfaces/web/search-params";

const KIND_EXPLANATIONS: Record<SkillKind, Message> = {
  instructions: phrase("This skill teaches an AI agent a task. The agent follows the instructions below."),
  code: phrase("This skill includes a program. You or an AI agent give it an input, and get a result."),
  prompt: phrase("This skill puts your input into a prepared prompt, and returns an AI model's answer."),
  chain: phrase("This skill runs several other skills, and passes their results from one step to the next."),
};
const SHOWN_EXAMPLES = 5;

interface Props {
  skill: SkillDetail;
  canStart: boolean;
  mayTry: boolean;
}

/** For a reader who is no programmer. It follows the skill's description, which is in the page's header. */
export function HowToUse({ skill, canStart, mayTry }: Props) {
  const t = useT();
  const { id, kind, whenToUse, version, status } = skill;
  const pinned = { version: status === "live" ? undefined : version };
  return (
    <Section title={t("How to use")}>
      <p>{t(KIND_EXPLANATIONS[kind])}</p>
      {whenToUse && (
        <div className="wrap-anywhere">
          <LongText text={t("When to use: {text}", { text: revealHidden(whenToUse) })} />
        </div>
      )}
      <div className="flex gap-3 max-sm:flex-col">
        <Way title={t("Ask your agent")}>
          {skill.cannotLoad ? <p className="text-muted">{skill.cannotLoad}</p> : <AskAgent skill={skill} />}
        </Way>
        {kind === "instructions" && mayTry && (
          <Way title={t("Try in the browser")}>
            <p>
              {t.rich("<link>Type a request</link> to see how a model answers with this skill.", {
                link: (text) => <TextLink href={withQuery(`/skills/${id}/try`, pinned)}>{text}</TextLink>,
              })}
            </p>
          </Way>
        )}
        {canStart && (
          <Way title={t("Run in the browser")}>
            <p>
              {t.rich("<link>Fill in the form</link> to get a result. There is nothing to install.", {
                link: (text) => <TextLink href={withQuery(`/skills/${id}/run`, pinned)}>{text}</TextLink>,
              })}
            </p>
            {skill.risk === "high" && (
              <p className="text-muted">{t("This skill is high risk, so a run may need approval.")}</p>
            )}
          </Way>
        )}
      </div>
    </Section>
  );
}

function Way({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className="min-w-0 flex-1 space-y-1.5 rounded-lg border p-3 wrap-anywhere">
      <h3 className="font-medium">{title}</h3>
      {children}
    </div>
  );
}

function AskAgent({ skill }: { skill: SkillDetail }) {
  const t = useT();
  const { id, version, status, userOnly, deprecated, triggers } = skill;
  const isOffered = status === "live" && !userOnly && !deprecated;
  const examples = isOffered ? triggers : [];
  const link = (text: ReactNode) => <TextLink href="/connect">{text}</TextLink>;
  const quote = (text: string) => <li key={text}>“{revealHidden(text)}”</li>;
  return (
    <>
      <p>
        {examples.length > 0
          ? t.rich("<link>Connect your agent</link> once, then ask in your own words. For example:", { link })
          : t.rich("<link>Connect your agent</link> once, then ask for the skill by name:", { link })}
      </p>
      <ul className="space-y-1 text-muted">
        {examples.length > 0
          ? examples.slice(0, SHOWN_EXAMPLES).map(quote)
          : quote(t("Use the skill {id}", { id: status === "live" ? id : `${id}@${version}` }))}
      </ul>
    </>
  );
}
