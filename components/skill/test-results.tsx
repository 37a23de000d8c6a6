import { useT } from "#use-t";
import { ActionButton } from "@/components/ui/action-button";
import { Badge } from "@/components/ui/badge";
import { revealHidden } from "@/components/ui/format";
import { Empty, List, Section } from "@/components/ui/layout";
import { LiveRefresh } from "@/components/ui/live-refresh";
import { Time } from "@/components/ui/time";
import type { TestsView } from "@/lib/features/runs/shared/tests-view";
import { requestTestsAction } from "@/lib/surfaces/web/actions";

export function TestsBadge({ status }: Pick<TestsView, "status">) {
  const t = useT();
  if (status === "passed") return <Badge tone="good">{t("Tests passed")}</Badge>;
  return status === "failed" ? <Badge tone="bad">{t("Tests failed")}</Badge> : null;
}

export function TestResults({ skill, tests }: { skill: string; tests: TestsView }) {
  const t = useT();
  const { status, reason, testedAt, cases, mayRun } = tests;
  const button = mayRun && (
    <ActionButton small action={requestTestsAction} input={{ skill }}>
      {cases.length > 0 ? t("Rerun tests") : t("Run tests")}
    </ActionButton>
  );
  if (status === "pending") {
    return (
      <>
        <Empty title={t("Tests are queued")}>
          {t("A worker will run the test cases in tests/ as dry runs.")}
        </Empty>
        <LiveRefresh seconds={1} />
      </>
    );
  }
  if (cases.length === 0) {
    return (
      <Empty title={t("Tests haven't run yet")} action={button}>
        {reason ?? t("The test cases in tests/ run as dry runs and don't count towards metrics.")}
      </Empty>
    );
  }
  const passed = cases.filter((each) => each.passed).length;
  return (
    <Section
      title={t("{passed, number} of {total, plural, one {# test} other {# tests}} passed", {
        passed,
        total: cases.length,
      })}
      aside={button}
    >
      <List>
        {cases.map(({ file, name, passed, problems }, index) => (
          <li key={index} className="space-y-1.5 px-3 py-2.5 wrap-anywhere">
            <div className="flex items-start gap-3">
              <p className="min-w-0 flex-1">
                {revealHidden(name)} <span className="font-mono text-xs text-muted">{file}</span>
              </p>
              <Badge tone={passed ? "good" : "bad"}>{passed ? t("Passed") : t("Failed")}</Badge>
            </div>
            {problems.map((problem) => (
              <p key={problem} className="font-mono text-xs text-muted">
                {revealHidden(problem)}
              </p>
            ))}
          </li>
        ))}
      </List>
      <p className="text-xs text-muted">
        {t.rich("Last run {time}. Tests are dry runs and don't count towards metrics.", {
          time: testedAt && <Time at={testedAt} />,
        })}
      </p>
    </Section>
  );
}
