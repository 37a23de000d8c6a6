"use client";

import { useState } from "react";

import { useT } from "#use-t";
import { describePublished, ImpactSummary } from "@/components/routing/impact-summary";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { errorAt, FormProblem, TextField } from "@/components/ui/field";
import { submitWith, useAction } from "@/components/ui/use-action";
import type { WordingTrial } from "@/lib/features/routing/wording/try-wording";
import { formatRate } from "@/lib/platform/messages/format";
import { setDescriptionAction, tryWordingAction } from "@/lib/surfaces/web/actions";

interface Props {
  skill: string;
  version: string;
  description: string;
  other: string;
  /** The pair's present score. */
  score: number;
}

export function NotForDialog(props: Props) {
  const t = useT();
  return (
    <Dialog
      small
      trigger={t("Add “not for” line")}
      title={t("Add a “not for” line to {skill}", { skill: props.skill })}
      description={t(
        "Describe the requests that should go to {other} instead, in the words that users would use.",
        { other: props.other },
      )}
    >
      {() => <NotForForm {...props} />}
    </Dialog>
  );
}

function NotForForm({ skill, version, description: current, other, score }: Props) {
  const t = useT();
  const [ruledOut, setRuledOut] = useState("");
  const [impact, setImpact] = useState<WordingTrial | null>(null);
  const previewing = useAction(tryWordingAction, setImpact);
  const publishing = useAction(setDescriptionAction);
  const what = ruledOut
    .trim()
    .replace(/^(not for|不适用于)\s*/i, "")
    .replace(/[.。]$/, "");
  // The line joins the skill's description, so it follows the language that was typed and not the console's.
  // oxlint-disable-next-line skillyard/no-inline-text -- Part of the description, which routing reads.
  const line = /\p{Script=Han}/u.test(what) ? `不适用于${what}。` : `Not for ${what}.`;
  const description = `${current.replace(/(?<![.。!！?？])$/, ".")} ${line}`;
  const problem = previewing.problem ?? publishing.problem;
  if (publishing.result)
    return <output className="text-good">{t(describePublished(publishing.result))}</output>;
  return (
    <form
      noValidate
      className="space-y-4"
      onSubmit={submitWith(() =>
        impact
          ? publishing.call({ skill, version, description })
          : previewing.call({ skill, description, other }),
      )}
    >
      <TextField
        label={t("Not for")}
        value={ruledOut}
        // Not `disabled`, which would drop the keyboard's focus.
        readOnly={previewing.pending}
        error={errorAt(problem, "description")}
        hint={what ? description : t("For example: converting PDF to Word")}
        onChange={(event) => {
          setRuledOut(event.target.value);
          setImpact(null);
        }}
      />
      {impact && (
        <div className="space-y-2">
          <ScoreChange before={score} after={impact.conflictScore!} />
          <ImpactSummary impact={impact} />
        </div>
      )}
      <FormProblem problem={problem} fields={["description"]} />
      <Button
        type="submit"
        variant="primary"
        disabled={!what}
        pending={previewing.pending || publishing.pending}
      >
        {impact ? t("Publish new version") : t("Preview impact")}
      </Button>
    </form>
  );
}

function ScoreChange(scores: { before: number; after: number }) {
  const t = useT();
  const [before, after] = [scores.before, scores.after].map((score) =>
    formatRate(t, Math.round(score * 100) / 100),
  );
  return (
    <p className="font-medium">
      {before === after
        ? t(
            "The two skills would stay {after} similar. Try the words that the other skill uses for its job.",
            { after: after! },
          )
        : t("The two skills would be {after} similar (currently {before}).", {
            before: before!,
            after: after!,
          })}
    </p>
  );
}
