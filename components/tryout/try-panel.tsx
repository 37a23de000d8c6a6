import { notFound } from "next/navigation";

import type { T } from "@/components/language/console-translator";
import { getT } from "@/components/language/get-t";
import { ButtonLink } from "@/components/ui/button";
import { Section, WithAside } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { getTryout } from "@/lib/features/tryouts/get-tryout";
import { getTryoutOptions, type TryoutOptions } from "@/lib/features/tryouts/get-tryout-options";
import { getTryoutProgress } from "@/lib/features/tryouts/get-tryout-progress";
import { TRYOUT_FULL } from "@/lib/features/tryouts/shared/stop-reasons";
import type { SubjectReference } from "@/lib/features/tryouts/shared/subject";
import { LIMITS } from "@/lib/platform/limits";
import { load } from "@/lib/surfaces/web/load";
import { type Query, withQuery } from "@/lib/surfaces/web/search-params";

import { Exchange } from "./exchange";
import { PromptForm } from "./prompt-form";
import { DeleteTryout, FollowTryout } from "./tryout-controls";
import { TryoutList } from "./tryout-list";

interface Props {
  subject: SubjectReference;
  /** The page that shows this panel, and its query. `try` names the open try. */
  path: string;
  query: Query;
}

export async function TryPanel({ subject, path, query }: Props) {
  const t = await getT();
  // Read first, so that a change between the two reads makes the page refresh again.
  const progress = query.try ? await load(getTryoutProgress, { id: query.try }) : null;
  const tryout = query.try ? await load(getTryout, { id: query.try }) : null;
  const owner = "draft" in subject ? subject : { skill: subject.skill.split("@")[0]! };
  if (tryout && ("draft" in owner ? tryout.draft !== owner.draft : tryout.skill !== owner.skill)) notFound();
  // A try stays with the version that it began with.
  const options = await load(
    getTryoutOptions,
    tryout?.skill ? { skill: `${tryout.skill}@${tryout.version}` } : subject,
  );
  const isActive = progress?.status === "queued" || progress?.status === "running";
  const isFull = (tryout?.messages.length ?? 0) >= LIMITS.tryMessages;
  const cannotSend = options.cannotTry ?? (isFull ? t(TRYOUT_FULL) : null);
  const newTry = withQuery(path, { ...query, try: undefined });

  return (
    <WithAside
      aside={
        <>
          {!options.cannotTry && <Rules options={options} t={t} />}
          <TryoutList owner={owner} path={path} query={query} />
        </>
      }
    >
      {tryout && (
        <Section
          title={
            tryout.version
              ? t("Try of version {version}", { version: tryout.version })
              : t("Try of this draft")
          }
          aside={
            <span className="flex gap-2">
              <ButtonLink small href={newTry}>
                {t("New try")}
              </ButtonLink>
              <DeleteTryout id={tryout.id} thenOpen={newTry} />
            </span>
          }
        >
          <ol className="space-y-6">
            {tryout.messages.map((message, at) => (
              <Exchange key={at} message={message} />
            ))}
          </ol>
        </Section>
      )}
      {tryout && progress && isActive && <FollowTryout id={tryout.id} rendered={progress} />}
      {options.cannotRunScripts && !cannotSend && (
        <Notice tone="warn" title={t("The model can read the scripts, but can't run them")}>
          {options.cannotRunScripts}
        </Notice>
      )}
      {!options.model ? (
        <Notice title={t("Trying a skill needs a chat model")}>
          {t(
            "An admin can set SKILLYARD_CHAT_MODEL, with OPENAI_API_KEY or OPENAI_BASE_URL, and restart Skillyard.",
          )}
        </Notice>
      ) : cannotSend ? (
        <Notice tone="warn" title={cannotSend} />
      ) : (
        <PromptForm
          key={tryout?.id}
          to={tryout ? { id: tryout.id } : subject}
          examples={tryout ? [] : options.examples}
          isWaiting={isActive}
          path={path}
          query={query}
        />
      )}
    </WithAside>
  );
}

function Rules({ options: { model, scripts, canReadFiles }, t }: { options: TryoutOptions; t: T }) {
  const rules = [
    canReadFiles
      ? t("The model {model} gets the instructions, and can read the skill's files.", { model: model ?? "" })
      : t("The model {model} gets the instructions. The skill is server-only, so its files stay hidden.", {
          model: model ?? "",
        }),
    scripts === "published" &&
      t(
        "Scripts run as dry runs, so nothing is sent or changed. Approvers and auditors can read those runs and their files.",
      ),
    scripts === "unreviewed" && t("Scripts run in the sandbox, with no network, connections or secrets."),
    t(
      "Each answer is limited to {steps, number} steps, {tokens, number} tokens and {minutes, number} minutes.",
      {
        steps: LIMITS.trySteps,
        tokens: LIMITS.tryTokens,
        minutes: LIMITS.trySeconds / 60,
      },
    ),
    t(
      "Only you can see the conversation. Your messages and the files that the model reads are sent to its provider.",
    ),
  ];
  return (
    <Section title={t("How a try works")}>
      <ul className="space-y-1.5 wrap-anywhere text-muted">
        {rules.map((rule) => rule && <li key={rule}>{rule}</li>)}
      </ul>
    </Section>
  );
}
