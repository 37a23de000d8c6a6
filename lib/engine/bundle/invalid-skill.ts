import { fieldsMessage, Refusal } from "@/lib/platform/errors/errors";
import { type Message, msg } from "@/lib/platform/messages/message";

export function invalidSkill(reason: Message): Refusal {
  return new Refusal("invalid_skill", reason);
}

/** A problem, after the name of the file or the field that has it. */
export function problemIn(place: string, problem: Message): Message {
  return fieldsMessage([{ field: place, message: problem }]);
}

export function problemInStep(step: string | number, problem: Message): Message {
  return msg("step_problem", "Step {step}: {problem}", { step, problem });
}

export function notUtf8(file: string): Message {
  return msg("file_not_utf8", "{file} is not UTF-8 text. Save it with UTF-8 encoding.", { file });
}

export function unreadableText(file: string): Message {
  return msg("file_text_unreadable", "{file} is too large or is not UTF-8 text.", { file });
}
