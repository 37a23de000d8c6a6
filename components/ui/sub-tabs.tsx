import { Link } from "./link";
import type { TabLink } from "./tabs";

/** The sections of one tab. */
export function SubTabs({ label, tabs }: { label: string; tabs: TabLink[] }) {
  return (
    <nav aria-label={label} className="flex flex-wrap gap-1">
      {tabs.map((tab) => (
        <Link
          key={tab.label}
          href={tab.href}
          scroll={false}
          aria-current={tab.isCurrent ? "page" : undefined}
          className="rounded-md px-2.5 py-1.5 whitespace-nowrap text-muted hover:text-ink aria-[current]:bg-hover aria-[current]:font-medium aria-[current]:text-ink"
        >
          {tab.label}
          {tab.count !== undefined && <span className="ml-1.5 text-xs font-normal">{tab.count}</span>}
        </Link>
      ))}
    </nav>
  );
}
