import type { JsonObject } from "@/lib/platform/json/json";
import type { Message } from "@/lib/platform/messages/message";

export interface EventFacts {
  actor: string;
  action: string;
  target: string;
  skill: string | null;
  namespace: string | null;
  refusal: string | null;
  after: JsonObject | null;
}

/** The fields of an event's `after`, as text. False and null are empty. */
export type Fields = Record<string, string>;

/** A phrase without values. It may name any column of the event, any field of its `after`, or one of `labelsFor`. */
export type Sentence = Message | ((after: Fields, facts: EventFacts) => Message);

interface Action {
  /** Names the action in the audit page's filter, and in the sentence for a refusal. */
  label: Message;
  done: Sentence;
  refused?: Sentence;
}

export type Actions = Record<string, Action>;

/** For an action that is either within one namespace or across the instance. */
export function byScope(
  inNamespace: Message,
  inInstance: Message,
): (after: Fields, facts: EventFacts) => Message {
  return (_, { namespace }) => (namespace ? inNamespace : inInstance);
}
