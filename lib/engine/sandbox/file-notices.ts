// Notices about a run's files that were not saved, or not fully checked.

import { msg, type Params } from "@/lib/platform/messages/message";

import type { RunLog } from "./run-log";

const NOTICES = {
  link: (params: Params) =>
    msg("file_not_saved_link", "{name} was not saved: it is a link, or its name can't be stored.", params),
  unreadable: (params: Params) =>
    msg("file_not_saved_unreadable", "{name} was not saved: it can't be read.", params),
  ignored: (params: Params) =>
    msg(
      "file_not_saved_ignored",
      "{name} was not saved: a workspace doesn't store repositories, packages, caches or .env files.",
      params,
    ),
  secret: (params: Params) =>
    msg("file_not_saved_secret", "{name} was not saved: it contains a secret.", params),
  tooLarge: (params: Params) =>
    msg(
      "file_not_saved_too_large",
      "{name} was not saved: it unpacks to more than can be checked for secrets.",
      params,
    ),
  unsupported: (params: Params) =>
    msg(
      "file_not_saved_unsupported",
      "{name} was not saved: its compression format can't be checked for secrets. Use zip or gzip.",
      params,
    ),
  unchecked: (params: Params) =>
    msg(
      "file_not_fully_checked",
      "{name} was not fully checked for secrets, because it is encrypted, damaged or compressed in an unsupported format.",
      params,
    ),
  notMoved: (params: Params) =>
    msg(
      "file_not_moved",
      "{name} was written in the skill's folder, and could not be moved to the working folder.",
      params,
    ),
};

export type FileNotice = keyof typeof NOTICES;

export function noticeFile(log: RunLog, path: string, kind: FileNotice): void {
  log.notice(NOTICES[kind]({ name: JSON.stringify(log.mask.text(path).slice(0, 200)) }));
}
