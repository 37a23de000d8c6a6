import type { Metadata } from "next";
import { cache } from "react";

import { translatorOf } from "@/lib/platform/kernel/actor";
import type { Message } from "@/lib/platform/messages/message";
import { currentActor } from "@/lib/surfaces/web/load";

import { type T, withRichText } from "./console-translator";

/** The reader's translator, for an async server component. Other components call `useT`. */
export const getT = cache(async (): Promise<T> => withRichText(translatorOf(await currentActor())));

/** A page's `generateMetadata`. */
export function pageTitle(title: Message): () => Promise<Metadata> {
  return async () => ({ title: (await getT())(title) });
}
