- name: ranks a heading above a mention
  input: { source: faq, terms: [expens] }
  expect:
    {
      result:
        {
          data:
            { passages: [{ title: When are expenses paid back? }, { title: When must I hand in receipts? }] },
        },
    }
- name: finds nothing where there is nothing
  input: { source: runbooks, terms: [年假] }
  expect: { result: { data: { passages: [] } } }
