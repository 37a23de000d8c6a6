import { NOT_A_FILE } from "@/lib/engine/bundle/input/receive-files";
import { createDownloadLink } from "@/lib/features/runs/file-links/shared/download-links";
import type { RunView } from "@/lib/features/runs/shared/run-view";
import { invalidInput, type Refusal } from "@/lib/platform/errors/errors";
import type { Person } from "@/lib/platform/kernel/actor";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import type { ToolClient } from "../shared/define-tool";
import { toAgentRun } from "./agent-run";
import { paginateAnswer } from "./paginate-answer";

/** Well under the 60-second timeout that clients use. */
export const WAIT_SECONDS = 25;

// The command has no artifact's name in it, since a skill chose that name.
const HOW_TO_DOWNLOAD = `To save an artifact, run: curl -fsS -o PATH DOWNLOAD_URL. A downloadUrl needs no token, so keep it private. It works for ${LIMITS.fileLinkMinutes} minutes, and get_run gives a new one. To use an artifact in another run, don't download it: pass its name, size and sha256 as the file.`;

export async function toRunAnswer(
  { token }: Person,
  run: RunView,
  { maxBytes, isMcp }: ToolClient,
  offset?: number,
) {
  const answer = toAgentRun(run);
  const links = isMcp &&
    token &&
    answer.artifacts && {
      artifacts: await Promise.all(
        answer.artifacts.map(async (file) => ({
          ...file,
          downloadUrl: await createDownloadLink(token.id, file.url),
        })),
      ),
      howToDownload: HOW_TO_DOWNLOAD,
    };
  return paginateAnswer(
    { ...answer, ...links },
    { offset, maxBytes, field: "result", nextCall: `get_run with id ${run.id}` },
  );
}

/** Replaces the advice to send a file in base64. */
export function withUploadAdvice(refusal: Refusal): Refusal {
  if (!refusal.fields.some(({ message }) => message === NOT_A_FILE)) return refusal;
  const message = msg(
    "file_needs_upload",
    "Must be {shape}, from an upload or a run's artifact. To send a file of yours, call upload_files first.",
    { shape: "{name, size, sha256}" },
  );
  return invalidInput(
    refusal.fields.map((each) => (each.message === NOT_A_FILE ? { ...each, message } : each)),
  );
}
