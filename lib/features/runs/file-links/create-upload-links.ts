import { z } from "zod";

import { toRelativePath } from "@/lib/engine/bundle/input/receive-files";
import { sha256 } from "@/lib/platform/digest";
import { Refusal } from "@/lib/platform/errors/errors";
import { issue } from "@/lib/platform/errors/zod-errors";
import { newId, newSecret } from "@/lib/platform/ids";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";

import { authorizeUpload, checkRoomForUploads, inMinutes } from "./internal/upload-rules";
import { isFolderName } from "./shared/uploaded-folders";
import { UPLOAD_PATH } from "./shared/uploads";

const MAX_LINKS = 20;

function toUploadName(name: string): string | null {
  if (!isFolderName(name)) return toRelativePath(name);
  const folder = toRelativePath(name.slice(0, -1));
  return folder && `${folder}/`;
}

const fileName = z
  .string()
  .max(4096)
  .refine(toUploadName, issue(msg("upload_name_invalid", "This is not a valid file name.")))
  .describe("A name that ends in a slash is a folder's, and its link takes a zip or a tar.gz of its contents")
  .meta({ examples: ["report.pdf"] });

export const createUploadLinks = defineMutation({
  name: "uploads.createLinks",
  summary: "Create short-lived links that each take one file for a run, with no token in the request.",
  route: "POST /uploads",
  permission: "runs.start",
  input: z.object({
    names: z
      .array(fileName)
      .min(1)
      .max(
        MAX_LINKS,
        issue(
          msg(
            "upload_too_many_links",
            "Must have at most {max} names. To send a whole folder, give its name with a slash at the end.",
            { max: MAX_LINKS },
          ),
        ),
      ),
  }),
  output: z.object({
    links: z.array(z.object({ name: z.string(), url: z.string().describe("PUT the file's bytes here") })),
    expiresAt: z.date(),
  }),
  async handle({ names }, context) {
    const { tx, person } = context;
    await authorizeUpload(context);
    const tokenId = person.token?.id;
    if (!tokenId)
      throw new Refusal(
        "bad_request",
        msg("upload_link_needs_token", "Upload links require an API token. Send this request with one."),
      );
    await checkRoomForUploads(tx, person, { links: names.length });
    const expiresAt = inMinutes(LIMITS.fileLinkMinutes);
    const links = names.map((name) => ({
      id: newId("upl"),
      name: toUploadName(name)!,
      secret: newSecret(),
    }));
    await tx.upload.createMany({
      data: links.map(({ id, name, secret }) => ({ id, name, linkHash: sha256(secret), tokenId, expiresAt })),
    });
    const base = readSettings().url + UPLOAD_PATH;
    return {
      result: { links: links.map(({ name, secret }) => ({ name, url: base + secret })), expiresAt },
      // A file's name is a payload, and the audit log is never pruned.
      audit: links.map(({ id }) => ({ target: id })),
    };
  },
});
