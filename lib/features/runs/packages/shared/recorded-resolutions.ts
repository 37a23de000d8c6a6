// The package versions that a skill's version runs with are chosen once, and every worker installs those.

import { resolutionSchema, type Resolution } from "@/lib/engine/packages/install/installer";
import type { ResolutionStore } from "@/lib/engine/packages/install/resolution-store";
import { database } from "@/lib/platform/database/database";
import { digestOf } from "@/lib/platform/digest";
import { Refusal } from "@/lib/platform/errors/errors";
import { readStored } from "@/lib/platform/json/stored-json";
import { msg } from "@/lib/platform/messages/message";

import type { Preview } from "../../shared/stored-fields";

export function resolutionsOf(versionId: string): ResolutionStore {
  return {
    async list(request) {
      const rows = await database().packageResolution.findMany({
        where: { versionId, request },
        orderBy: { position: "asc" },
      });
      return rows.map((row) => ({ ...row, resolution: readStored(resolutionSchema, row.resolution) }));
    },
    async add(request, position, { resolution, ...entry }) {
      const { count } = await database().packageResolution.createMany({
        data: {
          ...entry,
          versionId,
          request,
          position,
          resolution: JSON.stringify(resolution),
          digest: digestOf(resolution),
        },
        skipDuplicates: true,
      });
      return count > 0;
    },
  };
}

/** The part of a preview that binds an approval to these resolutions. */
export function bindPackages(resolutions: Resolution[]): Pick<Preview, "packages"> {
  return {
    packages: resolutions.map((each) => ({
      ecosystem: each.ecosystem,
      versions: each.versions,
      digest: digestOf(each),
    })),
  };
}

export async function loadApprovedPackages(
  versionId: string,
  approved: NonNullable<Preview["packages"]>,
): Promise<Resolution[]> {
  const rows = await database().packageResolution.findMany({
    where: { versionId, digest: { in: approved.map(({ digest }) => digest) } },
  });
  const resolutions = rows.map((row) => readStored(resolutionSchema, row.resolution));
  return approved.map(({ digest }) => {
    const found = resolutions.find((each) => digestOf(each) === digest);
    if (!found)
      throw new Refusal(
        "conflict",
        msg(
          "packages_differ_from_approved",
          "The recorded packages differ from the ones that were approved.",
        ),
      );
    return found;
  });
}
