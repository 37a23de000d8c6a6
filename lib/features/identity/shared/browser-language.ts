import { database } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";

/** Someone who has chosen no language gets their email in the one that they last saw the console in. */
export async function rememberBrowserLanguage({ id, language, stored }: Person): Promise<void> {
  if (stored?.language || language === stored?.browserLanguage) return;
  await database().user.update({ where: { id }, data: { browserLanguage: language } });
}
