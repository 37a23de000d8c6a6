# Test data: orders.csv is made up.
- name: sums the amounts by region, and not the ids
  input: { file: tests/orders.csv }
  expect:
    status: succeeded
    result: { data: { rows: 3, columns: [Region, Rows, Amount] } }
    artifacts: [{ name: report.xlsx }]
- name: makes a trend
  input: { file: tests/orders.csv, kind: 趋势 }
  expect: { result: { data: { columns: [Month, Rows, Amount, Amount change] } } }
- name: names the columns when one is not there
  input: { file: tests/orders.csv, group_by: Country }
  expect:
    status: failed
    error: { message: "No column is called Country. There are: Date, Region, Order ID, Amount." }
