- name: drops blank rows and repeated headings, and keeps equal rows
  input: { file: tests/pasted.csv }
  expect: { result: { data: { rows: 3, duplicates: 1 } }, artifacts: [{ name: clean.csv }] }
- name: drops equal rows when asked
  input: { file: tests/pasted.csv, drop_duplicates: true }
  expect: { result: { data: { rows: 2 } } }
