- name: keeps contractions and hyphenated words whole
  input: { text: "Don't re-run it." }
  expect: { status: succeeded, result: { data: { words: 3, characters: 14 } } }

- name: counts each Chinese character as a word
  input: { text: 请运行skill两次。 }
  expect: { result: { data: { words: 6, characters: 11 } } }
