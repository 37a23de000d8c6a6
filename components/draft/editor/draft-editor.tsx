"use client";

import pLimit from "p-limit";
import { useEffect, useState } from "react";

import { useT } from "#use-t";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Notice } from "@/components/ui/notice";
import { useDebouncedQuery } from "@/components/ui/use-debounced-query";
import { findConflict } from "@/lib/engine/bundle/editing/merge-text";
import { readForm } from "@/lib/engine/bundle/editing/skill-form";
import { isSkillFile } from "@/lib/engine/bundle/upload/listing";
import type { DraftCheck } from "@/lib/features/authoring/drafts/check-draft";
import { listOf } from "@/lib/platform/messages/message";

import { useDraft } from "../draft-context";
import { Checks } from "./checks";
import { ConflictChooser } from "./conflict-chooser";
import { FileList } from "./file-list";
import { FilePane } from "./file-pane";
import { hashOfPlace, type Place, placeOfHash } from "./place";
import { SkillFields } from "./skill-form";

const POLL_MS = 5000;
const CHECK_PAUSE_MS = 500;

const checkInTurn = pLimit(1);

/** A large skill takes a while, so only the latest check waits. The digest is here so that each change asks again. */
function check({ id, byMeaning }: { id: string; digest: string; byMeaning: boolean }) {
  checkInTurn.clearQueue();
  return checkInTurn(() => callApi<DraftCheck>(`/drafts/${id}/check?byMeaning=${byMeaning}`));
}

export function DraftEditor() {
  const t = useT();
  const { draft, session, isSaved, problem, changedElsewhere } = useDraft();
  const [place, setPlace] = useState<Place | null>(null);
  useEffect(() => {
    const listening = new AbortController();
    function follow() {
      const next = placeOfHash(location.hash);
      if (next === undefined) return;
      setPlace(next);
      document.getElementById("draft-editor")?.scrollIntoView({ block: "nearest" });
    }
    // Not while rendering: after a link within the console, the address changes only once the page is shown.
    follow();
    addEventListener("hashchange", follow, listening);
    // Polling also retries a save that failed.
    const timer = setInterval(
      () => (document.hidden && session.state.isSaved) || void session.sync(),
      POLL_MS,
    );
    return () => {
      listening.abort();
      clearInterval(timer);
    };
  }, [session]);

  // The model is asked about one wording, and not about each later change.
  const [askedAbout, setAskedAbout] = useState<string | null>(null);
  const { id, digest } = draft;
  const { outcome, isStale } = useDebouncedQuery(
    check,
    { id, digest, byMeaning: askedAbout === digest },
    CHECK_PAUSE_MS,
  );
  const checked = outcome?.ok ? outcome.value : outcome && { problem: outcome.problem.detail, report: null };

  return (
    <div className="grid grid-cols-1 gap-8 lg:grid-cols-[minmax(0,1fr)_19rem]">
      <div className="space-y-4">
        <output id="draft-editor" className="block scroll-mt-20 text-xs text-muted">
          {!draft.canEdit && isSaved
            ? t("Read-only")
            : isSaved
              ? t("All changes saved")
              : problem
                ? t("Not saved")
                : t("Saving…")}
        </output>
        {problem && (
          <Notice tone="bad" title={problem.detail}>
            {!isSaved && (
              <p>
                {t("Your changes are still on this page. Keep it open until they are saved, or copy them.")}
              </p>
            )}
          </Notice>
        )}
        {place ? (
          <FilePane key={place.path} {...place} />
        ) : (
          <FormPane takesParameters={checked?.report?.hasPlainScripts !== true} />
        )}
      </div>
      <div className="space-y-6">
        {changedElsewhere.length > 0 && (
          <Notice
            tone="accent"
            title={t("Changes from another user or tab were merged in: {files}", {
              files: listOf(changedElsewhere.slice(0, 10)),
            })}
          >
            <Button small onClick={() => session.dismissChanges()}>
              {t("Dismiss")}
            </Button>
          </Notice>
        )}
        <FileList open={place?.path} />
        {checked ? (
          <Checks check={checked} isStale={isStale} onCheckByMeaning={() => setAskedAbout(digest)} />
        ) : (
          <p className="text-muted">{t("Checking the draft…")}</p>
        )}
      </div>
    </div>
  );
}

function FormPane({ takesParameters }: { takesParameters: boolean }) {
  const t = useT();
  const { draft, files, session } = useDraft();
  const unread = draft.files.find(({ path }) => isSkillFile(path) && !files.has(path));
  useEffect(() => {
    if (unread) void session.open(unread.path);
  }, [session, unread]);
  if (unread) return <div className="h-[44rem] rounded-lg bg-panel" />;

  const texts = [...files].flatMap(([path, { text }]) =>
    isSkillFile(path) ? [[path, text ?? ""] as const] : [],
  );
  const form = [...files].some(([path, { text }]) => isSkillFile(path) && text === null)
    ? null
    : readForm(Object.fromEntries(texts));
  if (form || texts.some(([, text]) => findConflict(text)))
    return (
      <>
        {texts.map(([path]) => (
          <ConflictChooser key={path} path={path} />
        ))}
        {form && (
          <SkillFields texts={Object.fromEntries(texts)} form={form} takesParameters={takesParameters} />
        )}
      </>
    );
  if (texts.length === 0)
    return <Notice tone="warn" title={t("A skill needs a file named SKILL.md. Add one to continue.")} />;
  return (
    <Notice tone="warn" title={t("The form can't read this skill's fields. Correct them in the file.")}>
      {texts.map(([path]) => (
        <a key={path} href={hashOfPlace(path)} className="mr-3 font-mono text-xs link">
          {path}
        </a>
      ))}
    </Notice>
  );
}
