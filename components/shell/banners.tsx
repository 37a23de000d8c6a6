import { Lock, TriangleAlert } from "lucide-react";

import { useT } from "#use-t";
import { Link, TextLink } from "@/components/ui/link";
import type { SandboxHealth } from "@/lib/features/system/get-sandbox-health";

export function SandboxBanner({ health: { workers, javascript, python } }: { health: SandboxHealth }) {
  const t = useT();
  const obstacle = javascript ?? python;
  if (workers > 0 && !obstacle) return null;
  const [headline, detail] = obstacle
    ? [
        javascript ? t("Skills can't run on this instance.") : t("Python skills can't run on this instance."),
        t("{cause} {remedy} Other features are not affected.", {
          cause: obstacle.cause,
          remedy: obstacle.remedy,
        }),
      ]
    : [t("No worker is running."), t("Runs stay queued until you start a worker with `skillyard worker`.")];
  return (
    <section aria-label={t("Sandbox")} className="flex gap-2.5 border-b bg-warn-soft px-4 py-2.5 sm:px-8">
      <TriangleAlert className="mt-0.5 size-4 shrink-0 text-warn" />
      <p className="wrap-anywhere">
        <strong className="font-semibold">{headline}</strong>{" "}
        {detail.split("`").map((part, index) =>
          index % 2 ? (
            <code key={index} className="font-mono text-xs">
              {part}
            </code>
          ) : (
            part
          ),
        )}
      </p>
    </section>
  );
}

export function ClosedBanner() {
  const t = useT();
  return (
    <section
      aria-label={t("Restore status")}
      className="flex gap-2.5 border-b bg-warn-soft px-4 py-2.5 sm:px-8"
    >
      <Lock className="mt-0.5 size-4 shrink-0 text-warn" />
      <p>
        {t.rich(
          "<strong>Skillyard is closed after a restore.</strong> Nothing runs, and only instance admins can sign in. <link>Review and reopen</link>",
          {
            strong: (text) => <strong className="font-semibold">{text}</strong>,
            link: (text) => <TextLink href="/reopen">{text}</TextLink>,
          },
        )}
      </p>
    </section>
  );
}

export function DemoBanner({ receiverUrl }: { receiverUrl: string }) {
  const t = useT();
  return (
    <section
      id="demo-banner"
      aria-label={t("Demo")}
      className="sticky top-0 z-40 flex h-(--banner) items-center gap-4 border-b bg-accent-soft px-4 text-xs whitespace-nowrap"
    >
      <p className="flex-1">
        <strong className="font-semibold">{t("Demo data.")}</strong>{" "}
        <span className="max-md:hidden">
          {t("All data is fictional. Your changes are discarded when the demo stops.")}
        </span>
      </p>
      <a href={receiverUrl} className="link print:hidden">
        {t("Email and webhooks")}
      </a>
      <Link href="/sign-in" className="link print:hidden">
        {t("Switch role")}
      </Link>
    </section>
  );
}
