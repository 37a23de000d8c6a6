import { setFavourite } from "@/lib/features/registry/catalog/set-favourite";
import { execute } from "@/lib/platform/kernel/execute";

import type { DemoTeam } from "./people";

export async function addFavourites({ admin, publisher, operator }: DemoTeam): Promise<void> {
  for (const person of [admin, publisher, operator])
    for (const skill of ["support/address-checker", "support/tou-su-hui-fu"])
      await execute(setFavourite, person, { skill, favourite: true });
}
