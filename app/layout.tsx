import { GeistMono } from "geist/font/mono";
import { GeistSans } from "geist/font/sans";
import type { Metadata } from "next";
import { connection } from "next/server";

import "./globals.css";
import type { ReactNode } from "react";

import { getT } from "@/components/language/get-t";
import { LanguageProvider } from "@/components/language/language-provider";
import { DemoBanner } from "@/components/shell/banners";
import { ClockProvider } from "@/components/ui/clock";
import { getClock } from "@/components/ui/get-clock";
import { listLanguages } from "@/lib/platform/messages/languages";
import { readBrowserCatalog } from "@/lib/surfaces/web/browser-catalog";
import { readDemo } from "@/lib/surfaces/web/demo";

export const metadata: Metadata = { title: { default: "Skillyard", template: "%s · Skillyard" } };

export default async function RootLayout({ children }: { children: ReactNode }) {
  // One build serves both the demo and real instances, so no page can be prerendered.
  await connection();
  const demo = readDemo();
  const { language } = await getT();
  return (
    <html lang={language} className={`${GeistSans.variable} ${GeistMono.variable}`}>
      <body className="bg-page font-sans text-sm text-ink antialiased">
        <LanguageProvider
          language={language}
          languages={listLanguages()}
          catalogUrl={readBrowserCatalog(language).url}
        >
          <ClockProvider {...await getClock()}>
            {demo && <DemoBanner receiverUrl={demo.receiverUrl} />}
            {children}
          </ClockProvider>
        </LanguageProvider>
      </body>
    </html>
  );
}
