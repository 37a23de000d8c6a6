import v8 from "node:v8";

/**
 * On a machine with much memory, V8 lets a heap grow to four times what is live. And optimizing Prisma's query
 * compiler, which is WebAssembly and seldom runs, takes 70 MB that is never given back.
 */
const V8_FLAGS = "--heap-growing-percent=30 --liftoff-only";

export function reduceMemoryUse(): void {
  v8.setFlagsFromString(V8_FLAGS);
}
