import { useT } from "#use-t";
import { CopyBlock } from "@/components/ui/copy";
import { phrase } from "@/lib/platform/messages/message";

import type { Instruction } from "./setups";

/* oxlint-disable skillyard/no-inline-text -- Commands. */
const STEPS = {
  mcp: (url: string): Instruction[] => [
    {
      title: phrase("Add this address to your MCP client, then sign in when it asks"),
      text: `${url}/api/mcp`,
      note: phrase(
        "In ChatGPT, turn on developer mode, create an app and choose OAuth. In claude.ai, add a custom connector. Leave the client ID empty. Both need an https address that the internet can reach.",
      ),
    },
  ],
  cli: (url: string): Instruction[] => [
    {
      title: phrase("Install the command line from this server"),
      // npm 12 installs from an address only with this option, which earlier versions accept too.
      text: `npm install --global --allow-remote=all ${url}/skillyard.tgz`,
      note: phrase("Requires Node.js 20.19 or later. Run this command again after the server is upgraded."),
    },
    { title: phrase("Sign in through your browser"), text: `skillyard login ${url}` },
    {
      title: phrase("Find and install a skill"),
      text: "skillyard search count words\nskillyard install examples/word-counter",
    },
  ],
};
/* oxlint-enable skillyard/no-inline-text */

/** The steps for a client that signs in through the browser. The form for a token follows, for one that can't. */
export function BrowserSetup({ setup, url }: { setup: keyof typeof STEPS; url: string }) {
  const t = useT();
  return (
    <>
      <div className="space-y-4">
        {STEPS[setup](url).map(({ title, text, note }) => (
          <div key={title.key} className="space-y-1.5">
            <h2 className="font-medium">{t(title)}</h2>
            <CopyBlock text={text} />
            {note && <p className="text-xs text-muted">{t(note)}</p>}
          </div>
        ))}
      </div>
      <h2 className="border-t pt-5 font-medium">
        {t("If you can't sign in through a browser, use a token")}
      </h2>
    </>
  );
}
