"use client";

import { clsx } from "clsx";
import { ChevronRight, Circle, CircleCheck } from "lucide-react";
import { type ReactNode, useSyncExternalStore } from "react";

import { useT } from "#use-t";
import type { T } from "@/components/language/console-translator";
import { ModelProgress, ModelSwitch, useRoutingStatus } from "@/components/routing/semantic-routing";
import { Button } from "@/components/ui/button";
import { firstStepsCookie, readCookie, STEPS_HIDDEN, writeCookie } from "@/components/ui/cookies";
import { List, Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import type { Checklist } from "@/lib/features/insights/get-checklist";
import type { RoutingStatus } from "@/lib/features/routing/local-model/get-routing-status";
import { withQuery } from "@/lib/surfaces/web/search-params";

interface Step {
  title: string;
  detail: string;
  href: string;
  /** Undefined for a step that is only a page to visit, which is done once its link has been clicked. */
  done?: boolean;
}

function stepsFor(t: T, checklist: Checklist, email: string): Step[] {
  const announcement = JSON.stringify({
    to: [email],
    subject: t("Skillyard is up"),
    message: t("This message was approved before it was sent."),
  });
  return [
    {
      title: t("Run a skill"),
      detail: t("Find the errors in a sample log. The skill runs in the sandbox."),
      href: "/skills/examples/log-anomaly-extractor/run?example=1",
      done: checklist.ranSkill,
    },
    {
      title: t("Approve a high-risk run"),
      detail: t("Send yourself an announcement. You can confirm your own runs of the example skills."),
      href: withQuery("/skills/examples/announcement-sender/run", { input: announcement }),
      done: checklist.approvedRun,
    },
    {
      title: t("View the audit log"),
      detail: t("See who requested the run, who approved it and what was sent."),
      href: "/audit",
    },
    {
      title: t("View usage"),
      detail: t("See calls, success rate and latency for each skill."),
      href: "/usage",
    },
    {
      title: t("Review a conflict"),
      detail: t("Two of the example skills overlap on purpose."),
      href: "/conflicts",
    },
    {
      title: t("Publish your own skill"),
      detail: t("Upload any folder that contains a SKILL.md file."),
      href: "/publish",
      done: checklist.published,
    },
    {
      title: t("Invite a colleague"),
      detail: t("Your own high-risk skills need a second person to review and approve."),
      href: "/settings/people",
      done: checklist.invited,
    },
  ];
}

const FLAGS_CHANGED = "first-steps-changed";

function subscribe(onChange: () => void): () => void {
  addEventListener(FLAGS_CHANGED, onChange);
  return () => removeEventListener(FLAGS_CHANGED, onChange);
}

/** The pages that were visited, and "hidden". A cookie keeps them, so that the list is rendered with the page. */
function useFlags(cookie: string, saved = ""): [string[], (flag: string) => void] {
  const flags = useSyncExternalStore(
    subscribe,
    () => readCookie(cookie) ?? "",
    () => saved,
  ).split("|");
  const add = (flag: string) => {
    writeCookie(cookie, [...new Set([...flags, flag])].join("|"));
    dispatchEvent(new Event(FLAGS_CHANGED));
  };
  return [flags, add];
}

export function FirstSteps({
  checklist,
  routing,
  person,
  savedFlags,
}: {
  checklist: Checklist;
  routing: RoutingStatus;
  person: { id: string; email: string };
  /** The cookie's value when the server rendered the page. */
  savedFlags: string | undefined;
}) {
  const t = useT();
  const [flags, addFlag] = useFlags(firstStepsCookie(person.id), savedFlags);
  const steps = stepsFor(t, checklist, person.email).map((step) => ({
    ...step,
    isVisit: step.done === undefined,
    done: step.done ?? flags.includes(step.href),
  }));
  const status = useRoutingStatus(routing);
  const total = steps.length + 1;
  const doneCount = steps.filter((step) => step.done).length + Number(status.stage === "ready");
  if (flags.includes(STEPS_HIDDEN) || doneCount === total) return null;

  const aside = (
    <>
      {t("{done, number} of {total, number} done", { done: doneCount, total })}{" "}
      <Button small variant="quiet" onClick={() => addFlag(STEPS_HIDDEN)}>
        {t("Hide")}
      </Button>
    </>
  );
  return (
    <Section title={t("Getting started")} aside={aside}>
      <List>
        {steps.map(({ title, detail, href, done, isVisit }) => (
          <li key={href}>
            <Link
              href={href}
              onClick={() => isVisit && addFlag(href)}
              className="flex items-start gap-3 px-3 py-2.5 -outline-offset-2 hover:bg-panel"
            >
              <StepText title={title} done={done}>
                <span className="text-muted">{detail}</span>
              </StepText>
              <ChevronRight className="mt-0.5 size-4 shrink-0 text-muted" />
            </Link>
          </li>
        ))}
        <li className="flex items-start gap-3 px-3 py-2.5">
          <StepText title={t("Turn on semantic routing")} done={status.stage === "ready"}>
            <ModelProgress status={status} />
          </StepText>
          {status.stage === "off" && <ModelSwitch status={status} />}
        </li>
      </List>
    </Section>
  );
}

function StepText({ title, done, children }: { title: string; done: boolean; children: ReactNode }) {
  const t = useT();
  return (
    <>
      {done ? (
        <CircleCheck className="mt-0.5 size-4 shrink-0 text-good" />
      ) : (
        <Circle className="mt-0.5 size-4 shrink-0 text-edge" />
      )}
      <span className="min-w-0 flex-1">
        {done && <span className="sr-only">{t("Done:")} </span>}
        <span className={clsx("mr-2 font-medium max-sm:block", done && "text-muted")}>{title}</span>{" "}
        {children}
      </span>
    </>
  );
}
