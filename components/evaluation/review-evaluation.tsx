import type { ReactNode } from "react";

import { getT } from "@/components/language/get-t";
import { Section } from "@/components/ui/layout";
import { TextLink } from "@/components/ui/link";
import { listEvaluations } from "@/lib/features/evaluations/list-evaluations";
import type { SubjectReference } from "@/lib/features/tryouts/shared/subject";
import { loadIfVisible } from "@/lib/surfaces/web/load";

import { AnswersLink } from "./evaluate-panel";
import { EvaluationResult } from "./evaluation-result";

/** For a reviewer: the last evaluation of exactly these files. `href` leads to all of them. */
export async function ReviewEvaluation({ subject, href }: { subject: SubjectReference; href: string }) {
  const t = await getT();
  const page = await loadIfVisible(listEvaluations, { ...subject, current: true });
  if (!page) return null;
  // Starting another and cancelling it must not hide a result.
  const shown = page.items.find(({ status }) => status === "completed") ?? page.items[0];
  const link = (text: ReactNode) => <TextLink href={href}>{text}</TextLink>;
  return (
    <Section title={t("Evaluation")} aside={shown && <AnswersLink evaluation={shown} />}>
      {shown && <EvaluationResult evaluation={shown} />}
      {page.items.length !== 1 && (
        <p className="text-muted">
          {shown
            ? t.rich("These files were evaluated more than once. <link>View all evaluations</link>", { link })
            : t.rich("These files haven't been evaluated. <link>Open evaluations</link>", { link })}
        </p>
      )}
    </Section>
  );
}
