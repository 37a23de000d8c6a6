// Apart from the other limits, because the code that runs inside the jail needs only this one. limits.ts would bring the
// message library into the start of every run.

export const MAX_NESTING = 64;
