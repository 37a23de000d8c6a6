# Test data: these cases need the rows in weekly-sales-report's demo.sql.
- name: totals a week by region
  input: { last_day: "2026-03-08" }
  expect:
    result:
      { data: { first_day: "2026-03-02", total: 1200, rows: [[华东, 550.2], [North, 479.8], [South, 170]] } }
- name: adds a column
  input: { first_day: "2026-03-07", last_day: "2026-03-07", add_column: 产品 }
  expect: { result: { data: { rows: [[South, Whisk, 50]] } } }
