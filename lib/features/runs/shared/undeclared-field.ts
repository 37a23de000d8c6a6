/** Stored and counted in place of a field name that the skill doesn't declare, which is the caller's own text. */
export const UNDECLARED_FIELD = "(not a parameter)";
