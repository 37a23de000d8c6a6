import { EvaluatePanel } from "@/components/evaluation/evaluate-panel";
import { SkillFeedback } from "@/components/feedback/skill-feedback";
import { TestResults } from "@/components/skill/test-results";
import { can } from "@/lib/platform/kernel/access";
import { phrase } from "@/lib/platform/messages/message";

import { RoutingSection } from "./routing-section";
import type { TabSections } from "./section";

export const QUALITY_SECTIONS: TabSections<"quality"> = {
  evaluations: {
    label: phrase("Evaluations"),
    isHidden: ({ skill, person }) => !can(person, "runs.readOwn", skill.namespace),
    Content: ({ skill, query }) => (
      <EvaluatePanel
        subject={{ skill: `${skill.id}@${skill.version}` }}
        path={`/skills/${skill.id}`}
        query={query}
      />
    ),
  },
  feedback: {
    label: phrase("Feedback"),
    Content: ({ skill, query }) => <SkillFeedback skill={skill.id} query={query} />,
  },
  tests: {
    label: phrase("Tests"),
    isHidden: ({ tests }) => tests.status === "none",
    Content: ({ skill, tests }) => <TestResults skill={`${skill.id}@${skill.version}`} tests={tests} />,
  },
  routing: { label: phrase("Routing"), Content: RoutingSection },
};
