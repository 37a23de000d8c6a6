import { z } from "zod";

import { defineMutation } from "@/lib/platform/kernel/operation";

import { holdingsReport, recordHoldings } from "../shared/holdings";

export const reportInstalls = defineMutation({
  name: "installs.report",
  summary: "Report every skill that you have installed in one place. This replaces that place's last report.",
  route: "PUT /installs/{place}",
  permission: "signedIn",
  tokenScope: "report",
  input: holdingsReport,
  output: z.object({}),
  async handle(report, { tx, person }) {
    await recordHoldings(tx, person, report);
    return { result: {}, audit: null };
  },
});
