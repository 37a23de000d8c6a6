- name: measures English and Chinese together
  input: { text: "It doesn't stop here. Does it? 技能需要审批。" }
  expect: { status: succeeded, result: { data: { words: 12, sentences: 3, reading_seconds: 4 } } }

- name: finds nothing in punctuation alone
  input: { text: " ... " }
  expect: { result: { data: { words: 0, sentences: 0, reading_seconds: 0 } } }
