"use client";

import { clsx } from "clsx";
import { LogOut, Menu, X } from "lucide-react";
import { usePathname } from "next/navigation";
import { type ReactNode, useState } from "react";

import { useT } from "#use-t";
import { LanguageSwitch } from "@/components/language/language-select";
import { Button } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { msg } from "@/lib/platform/messages/message";

import { DESTINATIONS, type NavItem } from "./destinations";
import { Logo } from "./logo";

interface Props {
  groups: NavItem[][];
  person: { name: string; email: string };
  search: ReactNode;
}

export function Sidebar({ groups, person, search }: Props) {
  const t = useT();
  const path = usePathname();
  const [isOpen, setOpen] = useState(false);
  // Close the phone menu on any navigation, including Ctrl-K and the back button.
  const [lastPath, setLastPath] = useState(path);
  if (path !== lastPath) {
    setLastPath(path);
    setOpen(false);
  }
  const waiting = groups.flat().reduce((sum, item) => sum + (item.count ?? 0), 0);
  const leave = async () => {
    const { signOut } = await import("next-auth/react");
    await signOut({ redirect: false });
    location.assign("/sign-in");
  };

  return (
    <aside className="sticky top-(--banner) z-30 flex max-h-(--below-banner) shrink-0 flex-col border-b bg-panel md:h-(--below-banner) md:w-56 md:border-r md:border-b-0 print:hidden">
      <div className="flex h-13 shrink-0 items-center justify-between px-4">
        <Link href="/">
          <Logo />
        </Link>
        <Button variant="quiet" className="md:hidden" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? <X /> : <Menu />} {t("Menu")} <Count count={waiting} />
        </Button>
      </div>
      <div
        className={clsx("flex flex-1 flex-col gap-3 overflow-y-auto p-2 pt-1", !isOpen && "max-md:hidden")}
      >
        {search}
        <nav aria-label={t(msg("main_navigation", "Main"))} className="flex-1 space-y-3">
          {groups.map((items) => (
            <div key={items[0]!.href} className="space-y-0.5">
              {items.map((item) => (
                <NavLink key={item.href} {...item} path={path} onClick={() => setOpen(false)} />
              ))}
            </div>
          ))}
        </nav>
        <div className="flex items-center border-t pt-2 pl-2">
          <div className="min-w-0 flex-1">
            <p className="truncate font-medium">{person.name}</p>
            <p className="truncate text-xs text-muted">{person.email}</p>
          </div>
          <LanguageSwitch iconOnly />
          <Button variant="quiet" aria-label={t("Sign out")} title={t("Sign out")} onClick={leave}>
            <LogOut />
          </Button>
        </div>
      </div>
    </aside>
  );
}

function NavLink({ href, count, path, onClick }: NavItem & { path: string; onClick: () => void }) {
  const t = useT();
  const { label, Icon } = DESTINATIONS[href];
  const isCurrent =
    href === "/" ? path === "/" : path.replace(/^\/(publish|collections|drafts)/, "/skills").startsWith(href);
  return (
    <Link href={href} aria-current={isCurrent ? "page" : undefined} onClick={onClick} className="nav-link">
      <Icon className="size-4" />
      <span className="flex-1">{t(label)}</span> <Count count={count} />
    </Link>
  );
}

function Count({ count }: { count?: number }) {
  if (!count) return null;
  return (
    <span className="min-w-5 rounded-full bg-accent px-1.5 text-center text-xs leading-5 text-page tabular-nums">
      {count}
    </span>
  );
}
