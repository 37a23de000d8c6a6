import { cookies, headers } from "next/headers";
import { forbidden, notFound, redirect } from "next/navigation";
import { cache } from "react";
import type { z } from "zod";

import { rememberBrowserLanguage } from "@/lib/features/identity/shared/browser-language";
import { Refusal } from "@/lib/platform/errors/errors";
import { type Problem, toProblem } from "@/lib/platform/errors/problem";
import { isObject } from "@/lib/platform/json/json";
import { type Actor, type Person, translatorOf } from "@/lib/platform/kernel/actor";
import { recordRead } from "@/lib/platform/kernel/audit";
import { closedObstacle } from "@/lib/platform/kernel/closed";
import { execute } from "@/lib/platform/kernel/execute";
import type { Operation } from "@/lib/platform/kernel/operation";

import { actorOfCookie } from "./cookie-actor";
import { withQuery } from "./search-params";

/** A user whom a closed instance doesn't admit counts as signed out. The sign-in page says why. */
export const currentActor = cache(async (): Promise<Actor> => {
  const current = new Headers(await headers());
  // A server action may have just changed the language's cookie, which the request's header doesn't show.
  current.set("cookie", (await cookies()).toString());
  const actor = await actorOfCookie(current);
  if (actor.kind === "person") await rememberBrowserLanguage(actor);
  return (await closedObstacle(actor))
    ? { kind: "anonymous", language: translatorOf(actor).language }
    : actor;
});

/** A page renders many times in one visit, so its refusal is audited once an hour. */
const ONCE_AN_HOUR = { recordRefusal: recordRead };
/** The page made this call by itself, so the refusal is not the user's attempt. */
const UNRECORDED = { recordRefusal: async () => {} };

export async function currentPerson(): Promise<Person> {
  const actor = await currentActor();
  return actor.kind === "person" ? actor : sendToSignIn();
}

async function sendToSignIn(): Promise<never> {
  const address = (await headers()).get("x-address") ?? "/";
  return redirect(withQuery("/sign-in", { next: address === "/" ? undefined : address }));
}

/** The rows of a list that a page shows at a time. Programs get more by default. */
export const PAGE_ROWS = 20;

/** An input with a `cursor`, even an undefined one, is that of a list that the page pages. */
function withPageSize<Input>(input: Input): Input {
  return isObject(input) && "cursor" in input ? { ...input, limit: input.limit ?? PAGE_ROWS } : input;
}

interface Read {
  operation: string;
  input: unknown;
  result: unknown;
}

/** What this render of a page has loaded. */
export const readsSoFar = cache((): Read[] => []);

async function read<Input extends z.ZodType, Output extends z.ZodType>(
  operation: Operation<Input, Output>,
  actor: Actor,
  asked: z.input<Input>,
  options: typeof ONCE_AN_HOUR,
): Promise<z.output<Output>> {
  const input = withPageSize(asked);
  const result = await execute(operation, actor, input, options);
  readsSoFar().push({ operation: operation.name, input, result });
  return result;
}

/** For a part of a page that its reader may not be allowed to see. */
export async function loadIfVisible<Input extends z.ZodType, Output extends z.ZodType>(
  operation: Operation<Input, Output>,
  input: z.input<Input>,
): Promise<z.output<Output> | null> {
  return read(operation, await currentActor(), input, UNRECORDED).catch((error: unknown) => {
    const { code, detail } = toProblem(error);
    if (code === "not_found" || code === "forbidden") return null;
    throw new Error(detail);
  });
}

/** Loads data for a page. A refusal shows the matching error page. */
export async function load<Input extends z.ZodType, Output extends z.ZodType>(
  operation: Operation<Input, Output>,
  input: z.input<Input>,
): Promise<z.output<Output>> {
  return read(operation, await currentActor(), input, ONCE_AN_HOUR).catch(showRefusal);
}

/** Like `load`, but returns the problem if the user typed an invalid filter. */
export async function loadFiltered<Input extends z.ZodType, Output extends z.ZodType>(
  operation: Operation<Input, Output>,
  input: z.input<Input>,
): Promise<z.output<Output> | Problem> {
  const actor = await currentActor();
  return read(operation, actor, input, ONCE_AN_HOUR).catch((error: unknown) =>
    error instanceof Refusal && error.code === "invalid_input"
      ? toProblem(error, translatorOf(actor))
      : showRefusal(error),
  );
}

async function showRefusal(error: unknown): Promise<never> {
  const { code, detail } = toProblem(error);
  if (code === "unauthenticated") return sendToSignIn();
  if (code === "forbidden") forbidden();
  // A page's input comes from its URL, so invalid input means that there is no such page.
  if (code === "not_found" || code === "invalid_input") notFound();
  throw new Error(detail);
}
