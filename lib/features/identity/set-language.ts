import { z } from "zod";

import { languageTag } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";

const choice = z.object({ language: languageTag.nullable().describe("Null follows your browser") });

export const setLanguage = defineMutation({
  name: "people.setLanguage",
  summary: "Choose the language of your console and your email.",
  route: "PUT /me/language",
  permission: "signedIn",
  consoleOnly: true,
  input: choice,
  output: choice,
  async handle({ language }, { tx, person }) {
    await tx.user.update({ where: { id: person.id }, data: { language } });
    return { result: { language }, audit: { target: person.email, after: { language } } };
  },
});
