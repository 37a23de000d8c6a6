// `#use-t` in a server component, which has no context. See "imports" in package.json.

import { use } from "react";

import type { T } from "./console-translator";
import { getT } from "./get-t";

export function useT(): T {
  return use(getT());
}
