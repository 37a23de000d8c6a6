import { clsx } from "clsx";

import { Badge, type Tone } from "@/components/ui/badge";
import { capitalize, revealHidden } from "@/components/ui/format";
import { Empty } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import type { FileChange } from "@/lib/engine/bundle/diff";
import { describeCapability, type Grants } from "@/lib/engine/bundle/manifest/risk";
import type { DiffView } from "@/lib/features/registry/catalog/diff-versions";

const TONES: Record<FileChange["change"], Tone> = { added: "good", removed: "bad", changed: "neutral" };

function listGrants({ capabilities, hosts, connections, secrets }: Grants): string[] {
  return [
    ...capabilities.map((name) => `${name}: ${describeCapability(name).allows.english}`),
    ...hosts.map((name) => `The host ${name}`),
    ...connections.map((name) => `The connection ${name}`),
    ...secrets.map((name) => `The secret ${name}`),
  ];
}

/** The permissions that a version gained and lost. */
export function PermissionChanges({ diff: { from, to, gained, lost, packages } }: { diff: DiffView }) {
  const sides = [
    {
      tone: "warn" as const,
      title: from ? `${to} may touch what ${from} could not` : "It asks for",
      items: listGrants(gained),
    },
    { tone: "neutral" as const, title: `${to} no longer has`, items: listGrants(lost) },
    { tone: "warn" as const, title: "Added packages", items: packages.gained },
    { tone: "neutral" as const, title: "Removed packages", items: packages.lost },
  ].filter(({ items }) => items.length > 0);
  if (sides.length === 0)
    return (
      <p className="text-muted">
        {from ? `It may touch just what ${from} could.` : "It asks for nothing beyond its own files."}
      </p>
    );
  return sides.map(({ tone, title, items }) => (
    <Notice key={tone} tone={tone} title={title}>
      <ul className="list-disc pl-5">
        {items.map((item) => (
          <li key={item}>{revealHidden(item)}</li>
        ))}
      </ul>
    </Notice>
  ));
}

export function FileChanges({ files }: { files: FileChange[] }) {
  if (files.length === 0) return <Empty title="Their files are the same" />;
  return files.map(({ path, change, hunks, note }) => (
    <details key={path} open className="overflow-hidden rounded-lg border">
      <summary className="bg-panel px-3 py-2 wrap-anywhere -outline-offset-2">
        <span className="mr-1 font-mono text-xs font-medium">{revealHidden(path)}</span>{" "}
        <Badge tone={TONES[change]}>{capitalize(change)}</Badge>{" "}
        {note && <span className="text-muted">{note}</span>}
      </summary>
      {hunks.map((hunk) => (
        <Hunk key={hunk.newStart} {...hunk} />
      ))}
    </details>
  ));
}

function Hunk({ oldStart, newStart, lines }: FileChange["hunks"][number]) {
  const rows = [];
  let [before, after] = [oldStart, newStart];
  for (const line of lines) {
    const [isAdded, isRemoved] = [line.startsWith("+"), line.startsWith("-")];
    rows.push(
      <div
        key={rows.length}
        className={clsx(
          "grid grid-cols-[2.25rem_1.25rem_minmax(0,1fr)] sm:grid-cols-[2.5rem_2.5rem_1.25rem_minmax(0,1fr)]",
          isAdded && "bg-good-soft",
          isRemoved && "bg-bad-soft",
        )}
      >
        <span className="text-right text-muted select-none max-sm:hidden">{!isAdded && before++}</span>
        <span className="text-right text-muted select-none">{!isRemoved && after++}</span>
        <span className="text-center select-none">{line[0]}</span>
        <span className="pr-3 wrap-anywhere whitespace-pre-wrap">{revealHidden(line.slice(1))}</span>
      </div>,
    );
  }
  return <div className="border-t py-1 font-mono text-xs leading-5">{rows}</div>;
}
