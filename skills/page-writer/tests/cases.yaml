- name: writes the table as a page and as text
  input: { title: Sales, columns: [Region, Amount], rows: [[华东, 1200.5]] }
  expect:
    result: { data: { text: "Sales\n\nRegion | Amount\n华东 | 1,200.5" } }
    artifacts: [{ name: report.html }]
- name: refuses a ragged table
  input: { title: Sales, columns: [Region, Amount], rows: [[North]] }
  expect: { status: failed }
