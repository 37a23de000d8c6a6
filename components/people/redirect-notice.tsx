import type { ReactNode } from "react";

import { useT } from "#use-t";
import { Notice } from "@/components/ui/notice";

const strong = (text: ReactNode) => <strong>{text}</strong>;

/** Where the answer to an app's request goes. Unlike the app's name, this can't be faked. */
export function RedirectNotice({ address, kind }: { address: string; kind: "loopback" | "web" | "app" }) {
  const t = useT();
  const { host, protocol } = new URL(address);
  return (
    <Notice tone={kind === "web" ? "warn" : "neutral"}>
      <p>
        {kind === "loopback" &&
          t.rich("You'll be sent to <strong>an app on this computer</strong>.", { strong })}
        {kind === "web" && t.rich("You'll be sent to the website <strong>{host}</strong>.", { strong, host })}
        {kind === "app" &&
          t.rich("You'll be sent to the app that opens <strong>{scheme}</strong> links.", {
            strong,
            scheme: protocol,
          })}
      </p>
      <code className="block max-h-16 overflow-hidden text-xs">{address}</code>
    </Notice>
  );
}
