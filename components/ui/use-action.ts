import { type KeyboardEvent, type SubmitEvent, useState, useTransition } from "react";

import { useT } from "#use-t";
import type { ActionResult, Problem } from "@/lib/platform/errors/problem";
import { packJson, unpackJson } from "@/lib/platform/json/packed-json";
import { phrase } from "@/lib/platform/messages/message";
import type { Translator } from "@/lib/platform/messages/translator";

import { isComposing } from "./is-composing";

const UNREACHABLE = phrase(
  "The server didn't respond. Check your connection or reload the page, then try again.",
);

/** Calls a server action. A network failure is returned as an ordinary problem. */
export function callAction<Input, Value>(
  action: (input: Input) => Promise<ActionResult<Value>>,
  input: Input,
  t: Translator,
): Promise<ActionResult<Value>> {
  const problem: Problem = { code: "internal", detail: t(UNREACHABLE) };
  return action(packJson(input)).then(unpackJson, () => ({ ok: false, problem }));
}

/** Calls a server action, and keeps its last result, and what went wrong, for the form to show. */
export function useAction<Input, Value>(
  action: (input: Input) => Promise<ActionResult<Value>>,
  onDone?: (value: Value) => void,
) {
  const t = useT();
  const [pending, startTransition] = useTransition();
  const [problem, setProblem] = useState<Problem | null>(null);
  const [result, setResult] = useState<Value>();
  const call = (input: Input) =>
    startTransition(async () => {
      const outcome = await callAction(action, input, t);
      // In a transition, so that the problem appears at the same moment as `pending` ends.
      startTransition(() => {
        setProblem(outcome.ok ? null : outcome.problem);
        if (!outcome.ok) return;
        setResult(outcome.value);
        onDone?.(outcome.value);
      });
    });
  return { call, pending, problem, result };
}

export interface FormValues {
  text: (name: string) => string;
  checked: (name: string) => boolean;
  all: <Value extends string>(name: string) => Value[];
}

/** For `onSubmit`. React empties a form that is submitted through `action`, and what was typed must stay if it fails. */
export function submitWith(handle: (values: FormValues) => void) {
  return (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    const data = new FormData(event.currentTarget);
    const all = <Value extends string>(name: string) => data.getAll(name) as Value[];
    handle({ all, text: (name) => all(name)[0] ?? "", checked: (name) => data.has(name) });
  };
}

/** For a form's `onKeyDown`, where Enter alone makes a new line. */
export function submitOnCtrlEnter(event: KeyboardEvent<HTMLFormElement>): void {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || isComposing(event.nativeEvent)) return;
  event.preventDefault();
  // Click the button, because it ignores clicks while the form is being sent.
  event.currentTarget.querySelector<HTMLElement>("[type=submit]")?.click();
}
