import { Refusal } from "@/lib/platform/errors/errors";
import type { Message } from "@/lib/platform/messages/message";

/** A template can't be evaluated with these values. Read it with `reasonOf`, which also covers the library's own errors. */
export class TemplateError extends Refusal {
  constructor(reason: Message) {
    super("invalid_input", reason);
  }
}
