import { ReviewEvaluation } from "@/components/evaluation/review-evaluation";
import { ReviewPanel } from "@/components/skill/review-panel";
import { diffVersions } from "@/lib/features/registry/catalog/diff-versions";
import { getReviewGate } from "@/lib/features/registry/reviews/get-review-gate";
import { skillPageUrl } from "@/lib/features/registry/shared/skill-page";
import { phrase } from "@/lib/platform/messages/message";
import { load } from "@/lib/surfaces/web/load";

import { fileLinker, type SectionProps, type TabSections } from "./section";

export const REVIEW_SECTIONS: TabSections<"review"> = {
  review: { label: phrase("Review"), isHidden: ({ skill }) => skill.status !== "in_review", Content: Review },
};

async function Review(props: SectionProps) {
  const { skill } = props;
  const gate = await load(getReviewGate, { skill: `${skill.id}@${skill.version}` });
  const diff = skill.cannotRead ? null : await load(diffVersions, { skill: skill.id, to: skill.version });
  const evaluation = (
    <ReviewEvaluation
      subject={{ skill: `${skill.id}@${skill.version}` }}
      href={skillPageUrl(skill.id, "evaluations", { version: skill.version })}
    />
  );
  return (
    <ReviewPanel
      skill={skill}
      gate={gate}
      diff={diff}
      evaluation={evaluation}
      hrefOfFile={fileLinker(props)}
    />
  );
}
