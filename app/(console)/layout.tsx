import type { ReactNode } from "react";

import { getT } from "@/components/language/get-t";
import { ClosedBanner, SandboxBanner } from "@/components/shell/banners";
import { CommandMenu } from "@/components/shell/command-menu";
import type { NavItem } from "@/components/shell/destinations";
import { innerPagesFor } from "@/components/shell/inner-pages";
import { Sidebar } from "@/components/shell/sidebar";
import { PeriodicRefresh } from "@/components/ui/refresh";
import { countUnread } from "@/lib/features/notifications/count-unread";
import { getSandboxHealth } from "@/lib/features/system/get-sandbox-health";
import { canSomewhere } from "@/lib/platform/kernel/access";
import { isClosed } from "@/lib/platform/kernel/closed";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { loadPendingDecisions } from "@/lib/surfaces/web/pending-decisions";

export default async function ConsoleLayout({ children }: { children: ReactNode }) {
  const t = await getT();
  const person = await currentPerson();
  const seesRuns = canSomewhere(person, "runs.readOwn");
  const [health, { unread }, waiting] = await Promise.all([
    load(getSandboxHealth, {}),
    load(countUnread, {}),
    seesRuns ? loadPendingDecisions() : null,
  ]);
  const destinations: (NavItem | false | null)[][] = [
    [
      { href: "/" },
      waiting && { href: "/approvals", count: waiting.total },
      { href: "/notifications", count: unread },
    ],
    [{ href: "/skills" }, { href: "/routing" }, { href: "/conflicts" }],
    seesRuns ? [{ href: "/runs" }, { href: "/tasks" }, { href: "/schedules" }] : [],
    [{ href: "/usage" }, { href: "/skill-audit" }, canSomewhere(person, "audit.read") && { href: "/audit" }],
    [{ href: "/connect" }, { href: "/settings" }],
  ];
  const groups = destinations
    .map((group) => group.filter((item) => !!item))
    .filter(({ length }) => length > 0);

  return (
    <div className="min-h-(--below-banner) md:flex">
      <a href="#content" className="sr-only z-50 bg-page focus:not-sr-only focus:absolute focus:p-3">
        {t("Skip to content")}
      </a>
      <Sidebar
        groups={groups}
        person={{ name: person.name, email: person.email }}
        search={<CommandMenu items={groups.flat()} innerPages={innerPagesFor(person)} />}
      />
      <main id="content" className="min-w-0 flex-1">
        {(await isClosed()) && <ClosedBanner />}
        <SandboxBanner health={health} />
        {children}
      </main>
      <PeriodicRefresh seconds={20} />
    </div>
  );
}
