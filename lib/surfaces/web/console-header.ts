/** Marks a call that the console's own scripts make to the API, so that it is answered in the reader's language. */
export const CONSOLE_HEADER = "x-skillyard-console";
