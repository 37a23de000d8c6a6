- name: draws a bar for each label, below zero too
  input: { title: Margin, labels: [North, 华东], values: [12.5, -3] }
  expect: { result: { data: { bars: 2 } }, artifacts: [{ name: chart.svg }] }
- name: refuses a label with no value
  input: { title: Margin, labels: [North, South], values: [1] }
  expect: { status: failed, error: { message: There are 2 labels and 1 values. } }
