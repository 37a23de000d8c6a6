import { can, canSomewhere } from "@/lib/platform/kernel/access";
import { type Person, translatorOf } from "@/lib/platform/kernel/actor";
import type { Permission } from "@/lib/platform/kernel/roles";
import { type Message, phrase } from "@/lib/platform/messages/message";

import type { NavItem } from "./destinations";

/** A page with no place in the sidebar, which Ctrl-K finds by name. Those under Settings are its tabs. */
export interface InnerPage {
  href: string;
  label: string;
  englishLabel: string;
  under: NavItem["href"];
}

interface Definition extends Pick<InnerPage, "href" | "under"> {
  label: Message;
  needs?: Permission;
  /** The permission is needed across the instance, and not only in one namespace. */
  instanceWide?: true;
}

const INNER_PAGES: Definition[] = [
  { href: "/approvals/history", label: phrase("History"), under: "/approvals", needs: "runs.readOwn" },
  { href: "/collections", label: phrase("Collections"), under: "/skills" },
  { href: "/drafts", label: phrase("Drafts"), under: "/skills" },
  { href: "/drafts/new", label: phrase("New skill"), under: "/skills" },
  { href: "/publish", label: phrase("Publish"), under: "/skills", needs: "skills.publish" },
  { href: "/routing", label: phrase("Playground"), under: "/routing" },
  { href: "/routing/requests", label: phrase("Requests"), under: "/routing" },
  { href: "/routing/golden", label: phrase("Golden cases"), under: "/routing" },
  { href: "/connect/api", label: phrase("HTTP API"), under: "/connect" },
  { href: "/settings/account", label: phrase("Account"), under: "/settings" },
  { href: "/settings/people", label: phrase("People"), under: "/settings", needs: "people.read" },
  { href: "/settings/namespaces", label: phrase("Namespaces"), under: "/settings" },
  { href: "/settings/sources", label: phrase("Sources"), under: "/settings", needs: "sources.read" },
  {
    href: "/settings/connections",
    label: phrase("Connections"),
    under: "/settings",
    needs: "connections.read",
  },
  { href: "/settings/secrets", label: phrase("Secrets"), under: "/settings", needs: "connections.read" },
  { href: "/settings/notifications", label: phrase("Notifications"), under: "/settings" },
  { href: "/settings/tokens", label: phrase("API tokens"), under: "/settings" },
  {
    href: "/settings/retention",
    label: phrase("Retention"),
    under: "/settings",
    needs: "health.read",
    instanceWide: true,
  },
  {
    href: "/settings/health",
    label: phrase("System health"),
    under: "/settings",
    needs: "health.read",
    instanceWide: true,
  },
];

export function innerPagesFor(person: Person): InnerPage[] {
  const t = translatorOf(person);
  return INNER_PAGES.filter(
    ({ needs, instanceWide }) =>
      !needs || (instanceWide ? can(person, needs, null) : canSomewhere(person, needs)),
  ).map(({ href, under, label }) => ({ href, under, label: t(label), englishLabel: label.english }));
}
