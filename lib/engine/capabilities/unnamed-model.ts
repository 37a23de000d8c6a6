// On its own, so that the browser can import it without the schemas.

/** The target of `llm.chat` if no model is set. It is stored, so the console words it and it must not change. */
export const UNNAMED_MODEL = "the chat model";
