"use client";

import { useT } from "#use-t";
import { Button, ButtonLink } from "@/components/ui/button";
import { errorAt, FormProblem, TextAreaField } from "@/components/ui/field";
import { isComposing } from "@/components/ui/is-composing";
import { List, Section } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { submitWith, useAction } from "@/components/ui/use-action";
import { phrase } from "@/lib/platform/messages/message";
import { routeRequestAction } from "@/lib/surfaces/web/actions";
import { withQuery } from "@/lib/surfaces/web/search-params";

import { Candidate } from "./candidate";
import { KeepElsewhereDialog } from "./keep-dialogs";
import { OutcomeBadge } from "./outcome-badge";

const RANKING_LABELS = {
  words: phrase("Ranked by keywords"),
  embeddings: phrase("Ranked by keywords and meaning"),
  model: phrase("Selected by the chat model"),
};

interface Props {
  initialRequest: string;
  /** The namespaces in which the user may browse, run and publish. */
  namespaces: Record<"all" | "run" | "publish", string[]>;
}

export function Playground({ initialRequest, namespaces }: Props) {
  const t = useT();
  const routeAndKeepText = async (input: Parameters<typeof routeRequestAction>[0]) => {
    const outcome = await routeRequestAction(input);
    return outcome.ok ? { ...outcome, value: { ...outcome.value, request: input.request } } : outcome;
  };
  const { call, pending, problem, result: routed } = useAction(routeAndKeepText);
  return (
    <>
      <form
        noValidate
        className="space-y-3"
        onSubmit={submitWith(({ text }) =>
          call({ request: text("request"), namespace: text("namespace") || undefined }),
        )}
      >
        <TextAreaField
          label={t("Request")}
          hint={t("Requests are recorded. Publishers of the best-matching skill can read them.")}
          error={errorAt(problem, "request")}
          name="request"
          rows={3}
          defaultValue={initialRequest}
          placeholder={t("Find the errors in this log, then notify the team")}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || event.shiftKey || isComposing(event.nativeEvent)) return;
            event.preventDefault();
            event.currentTarget.form?.requestSubmit();
          }}
        />
        <FormProblem problem={problem} fields={["request"]} />
        <div className="flex gap-2">
          <Button type="submit" variant="primary" pending={pending}>
            {t("Route request")}
          </Button>
          <select
            name="namespace"
            aria-label={t("Namespace")}
            className="h-10 max-w-48 control sm:h-8 sm:py-0"
          >
            <option value="">{t("All namespaces")}</option>
            {namespaces.all.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </div>
      </form>
      {routed && (
        <div key={routed.id} className="space-y-4">
          <output className="flex flex-wrap items-center gap-2 text-base wrap-anywhere">
            <OutcomeBadge outcome={routed.outcome} /> {routed.advice}
            {routed.chain && (
              <ButtonLink
                small
                variant="primary"
                href={withQuery(`/skills/${routed.chain}/run`, { route: routed.id })}
              >
                {t("Run chain")}
              </ButtonLink>
            )}
          </output>
          {routed.notes.map((note) => (
            <Notice key={note} tone="warn" title={note} />
          ))}
          {routed.candidates.length > 0 && (
            <Section
              title={
                routed.outcome === "none" ? t("Closest skills (scores too low to match)") : t("Candidates")
              }
              aside={t(RANKING_LABELS[routed.decidedBy])}
            >
              <List>
                {routed.candidates.map((candidate) => (
                  <Candidate key={candidate.skill} {...{ candidate, routed, namespaces }} />
                ))}
              </List>
            </Section>
          )}
          {namespaces.publish.length > 0 && <KeepElsewhereDialog text={routed.request} />}
        </div>
      )}
    </>
  );
}
