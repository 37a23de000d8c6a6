import { expect, test } from "vitest";

import { cron, nextTimes, timeZone } from "../shared/timing";

// New York's clocks go forward at 07:00 UTC on 14 March 2027, and back at 06:00 UTC on 7 November.
test.each([
  [
    "a set time that is skipped comes as the clocks change",
    "30 2 * * *",
    "03-13T08:00",
    ["03-14T07:00", "03-15T06:30"],
  ],
  ["so does one of several", "30 2,14 * * *", "03-14T00:00", ["03-14T07:00", "03-14T18:30"]],
  ["a set time that is repeated comes once", "30 1 * * *", "11-07T00:00", ["11-07T05:30", "11-08T06:30"]],
  ["also when its run starts in the repeated hour", "30 1 * * *", "11-07T06:10", ["11-08T06:30"]],
  ["an interval keeps its pace", "0 * * * *", "11-07T04:30", ["11-07T05:00", "11-07T06:00", "11-07T07:00"]],
  ["nine stays nine", "0 9 * * MON", "03-07T00:00", ["03-08T14:00", "03-15T13:00"]],
])("%s", (_, cron, after, expected) => {
  const times = nextTimes(
    { cron, timeZone: "America/New_York" },
    new Date(`2027-${after}Z`),
    expected.length,
  );
  expect(times.map((time) => time.toISOString().slice(5, 16))).toEqual(expected);
});

test("an expression is taken as people type it, or refused with its cause", () => {
  expect(cron.parse(" ０　9  *\t* 1， 5 ")).toBe("0 9 * * 1,5");
  expect(cron.parse("@weekly")).toBe("@weekly");
  const causeOf = (typed: string) => cron.safeParse(typed).error?.issues[0]?.message;
  for (const typed of ["0 0 9 * * ?", "2027-01-01T00:00:00", "every Monday"])
    expect(causeOf(typed)).toContain("five fields");
  expect(causeOf("0 25 * * *")).toMatch(/not a valid cron expression.*hour/);
  expect(causeOf("0 0 30 2 *")).toContain("never occurs");
  expect(timeZone.parse("asia/shanghai")).toBe("Asia/Shanghai");
  expect(
    ["CST", "Beijing", "Asia/Beijing", "UTC+8", ""].filter((zone) => timeZone.safeParse(zone).success),
  ).toEqual([]);
});
