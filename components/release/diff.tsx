import { clsx } from "clsx";

import { useT } from "#use-t";
import type { T } from "@/components/language/console-translator";
import { Badge, type Tone } from "@/components/ui/badge";
import { revealHidden } from "@/components/ui/format";
import { Empty } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { describeCapability, type Grants } from "@/lib/engine/bundle/manifest/risk";
import type { DiffView } from "@/lib/features/registry/catalog/diff-versions";
import { type Message, msg } from "@/lib/platform/messages/message";

type FileChange = DiffView["files"][number];

const TONES: Record<FileChange["change"], Tone> = { added: "good", removed: "bad", changed: "neutral" };

const CHANGE_LABELS: Record<FileChange["change"], Message> = {
  added: msg("diff_file_added", "Added"),
  removed: msg("diff_file_removed", "Removed"),
  changed: msg("diff_file_changed", "Changed"),
};

function listGrants(t: T, { capabilities, hosts, connections, secrets }: Grants): string[] {
  return [
    ...capabilities.map((name) =>
      t("{name}: {description}", { name, description: describeCapability(name).allows }),
    ),
    ...hosts.map((name) => t("Host: {name}", { name })),
    ...connections.map((name) => t("Connection: {name}", { name })),
    ...secrets.map((name) => t("Secret: {name}", { name })),
  ];
}

/** The permissions that a version gained and lost. */
export function PermissionChanges({ diff: { from, to, gained, lost, packages } }: { diff: DiffView }) {
  const t = useT();
  const sides = [
    {
      tone: "warn" as const,
      title: from
        ? t("Permissions added in {to}, compared with {from}", { to, from })
        : t("Requested permissions"),
      items: listGrants(t, gained),
    },
    { tone: "neutral" as const, title: t("Permissions removed in {to}", { to }), items: listGrants(t, lost) },
    { tone: "warn" as const, title: t("Added packages"), items: packages.gained },
    { tone: "neutral" as const, title: t("Removed packages"), items: packages.lost },
  ].filter(({ items }) => items.length > 0);
  if (sides.length === 0)
    return (
      <p className="text-muted">
        {from
          ? t("Permissions are the same as in {from}.", { from })
          : t("This version requests no permissions beyond access to its own files.")}
      </p>
    );
  return sides.map(({ tone, title, items }) => (
    <Notice key={title} tone={tone} title={title}>
      <ul className="list-disc pl-5">
        {items.map((item) => (
          <li key={item}>{revealHidden(item)}</li>
        ))}
      </ul>
    </Notice>
  ));
}

export function FileChanges({ files }: { files: FileChange[] }) {
  const t = useT();
  if (files.length === 0) return <Empty title={t("No file changes")} />;
  return files.map(({ path, change, hunks, note }) => (
    <details key={path} open className="overflow-hidden rounded-lg border">
      <summary className="bg-panel px-3 py-2 wrap-anywhere -outline-offset-2">
        <span className="mr-1 font-mono text-xs font-medium">{revealHidden(path)}</span>{" "}
        <Badge tone={TONES[change]}>{t(CHANGE_LABELS[change])}</Badge>{" "}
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
