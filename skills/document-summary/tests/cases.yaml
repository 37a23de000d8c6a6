# A model's wording varies, so these check only that an answer of the right shape comes back.
- name: summarizes a text
  input: { text: The office closes at noon on Friday for repairs. Work from home that afternoon. }
  expect: { status: succeeded }
- name: needs a document
  input: { max_words: 50 }
  expect: { error: { code: invalid_input } }
