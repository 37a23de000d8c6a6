- name: makes one of two hits that differ only in how they are typed
  input:
    hits:
      - { source: faq, title: Receipts, text: "Within 30 days.", score: 1 }
      - { source: wiki, title: Other, text: Something else, score: 2 }
      - { source: handbook, title: Expenses, text: "within  ３０ days", score: 3 }
  expect: { result: { data: { hits: [{ title: Expenses, sources: [handbook, faq] }, { title: Other }] } } }
