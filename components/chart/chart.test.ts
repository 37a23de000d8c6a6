import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";

import { Chart } from "./chart";
import { labelledPoints, linePath, valueTicks } from "./scale";

test("the value axis covers the data in round whole numbers", () => {
  expect(valueTicks(0)).toEqual([0, 1]);
  expect(valueTicks(3)).toEqual([0, 1, 2, 3]);
  expect(valueTicks(9)).toEqual([0, 5, 10]);
  expect(valueTicks(930)).toEqual([0, 250, 500, 750, 1000]);
});

test("labels are evenly spaced, and the last point has one", () => {
  expect(labelledPoints(1)).toEqual([0]);
  expect(labelledPoints(30)).toEqual([29, 24, 19, 14, 9, 4]);
});

test("a line has a gap where data is missing, and a stepped line holds each value until the next", () => {
  expect(linePath([0, 5, null, 10, 10], 10, false)).toBe("M10 100L30 50M70 0L90 0");
  expect(linePath([10, 5], 10, true)).toBe("M25 0H75V50");
});

test("the server renders stacked bars, the axes and the values", () => {
  const html = renderToStaticMarkup(
    createElement(Chart, {
      title: "Calls per day",
      kind: "bars",
      labels: ["1 Jan", "2 Jan"],
      series: [
        { name: "Succeeded", color: "blue", values: [0, 3] },
        { name: "Failed", color: "red", values: [0, 1] },
      ],
      format: String,
    }),
  );
  expect(html.match(/bottom:\d+%;height:\d+%/g)).toEqual(["bottom:0%;height:75%", "bottom:75%;height:25%"]);
  expect(html).toContain(">1 Jan<");
  expect(html).toContain('aria-valuetext="2 Jan: Succeeded: 3, Failed: 1"');
});
