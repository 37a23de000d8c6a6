// The project's own oxlint rules.

import { imports } from "./import-rule.mjs";
import { noInlineText } from "./messages/inline-text-rule.mjs";

export default { meta: { name: "skillyard" }, rules: { imports, "no-inline-text": noInlineText } };
