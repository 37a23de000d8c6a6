import type { ReactNode } from "react";

import { LanguageSwitch } from "@/components/language/language-select";

import { Logo } from "./logo";

/** The layout of the pages that need no sign-in. */
export function PublicPage({
  title,
  lead,
  children,
}: {
  title: string;
  lead?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <main className="mx-auto flex min-h-(--below-banner) max-w-sm flex-col justify-center gap-6 px-5 pt-8 pb-24">
      <div className="flex items-center justify-between">
        <Logo />
        <LanguageSwitch />
      </div>
      <div className="space-y-1">
        <h1 className="text-xl font-semibold tracking-tight">{title}</h1>
        {lead && <p className="text-muted">{lead}</p>}
      </div>
      {children}
    </main>
  );
}
