import { clsx } from "clsx";
import type { ReactNode } from "react";

import { useT } from "#use-t";

import { Link } from "./link";

interface PageProps {
  title: ReactNode;
  /** The page that the back link leads to. */
  parent?: { label: string; href: string };
  /** A badge that can change while the page is open, which screen readers then announce. */
  status?: ReactNode;
  badges?: ReactNode;
  lead?: ReactNode;
  actions?: ReactNode;
  narrow?: boolean;
  children: ReactNode;
}

export function Page({ title, parent, status, badges, lead, actions, narrow, children }: PageProps) {
  const t = useT();
  return (
    <div className={clsx("mx-auto space-y-6 px-4 py-6 sm:px-8", narrow ? "max-w-3xl" : "max-w-6xl")}>
      <header className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
        <div className="min-w-0 grow space-y-1 sm:basis-80">
          {parent && (
            <Link
              href={parent.href}
              className="block w-fit max-w-full truncate text-xs text-muted hover:text-ink"
            >
              ← {parent.label}
            </Link>
          )}
          <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
            <h1 className="text-xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
            {status && <output aria-label={t("Status")}>{status}</output>}
            {badges}
          </div>
          {lead && <div className="max-w-3xl wrap-anywhere text-muted">{lead}</div>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2 print:hidden">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

export function Section({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ReactNode;
  children: ReactNode;
}) {
  return (
    <section className="min-w-0 space-y-2.5">
      <div className="flex flex-wrap items-center justify-between gap-x-3 gap-y-1">
        <h2 className="font-semibold">{title}</h2>
        {aside && <div className="text-xs text-muted">{aside}</div>}
      </div>
      {children}
    </section>
  );
}

/** A main column and a narrow side column, which moves below the main one on a phone. */
export function WithAside({ aside, children }: { aside: ReactNode; children: ReactNode }) {
  return (
    <div className="grid grid-cols-1 gap-8 lg:grid-cols-[minmax(0,1fr)_18rem]">
      <div className="space-y-6">{children}</div>
      <div className="space-y-6">{aside}</div>
    </div>
  );
}

export function List({ children }: { children: ReactNode }) {
  return <ul className="divide-y overflow-hidden rounded-lg border">{children}</ul>;
}

export function DetailList({ details }: { details: Record<string, ReactNode> }) {
  return (
    <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-4 gap-y-1.5">
      {Object.entries(details)
        .filter(([, value]) => Boolean(value))
        .map(([label, value]) => (
          <div key={label} className="contents">
            <dt className="text-muted">{label}</dt>
            <dd className="wrap-anywhere">{value}</dd>
          </div>
        ))}
    </dl>
  );
}

export function Empty({
  title,
  action,
  children,
}: {
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <div className="flex flex-col items-center gap-1 rounded-lg border border-dashed border-edge px-6 py-10 text-center">
      <p className="font-medium">{title}</p>
      {children && <p className="max-w-md text-muted">{children}</p>}
      {action && <div className="mt-3">{action}</div>}
    </div>
  );
}
