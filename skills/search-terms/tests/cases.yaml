- name: keeps what an English question is about
  input: { question: "How do I claim travel expenses?" }
  expect: { result: { data: { terms: [claim, travel, expens] } } }
- name: splits Chinese into words
  input: { question: 请问如何申请年假？ }
  expect: { result: { data: { terms: [申请, 年假] } } }
