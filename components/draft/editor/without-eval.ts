import { config } from "zod";

// Zod otherwise tries `eval` as its first schema is made, which the content policy reports as a violation.
config({ jitless: true });
