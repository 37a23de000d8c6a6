# Test data: these cases are dry runs, on a server where member@example.com has an account.
- name: sends once to an address that is given twice
  input: { to: [member@example.com, Member@example.com], subject: Deploy, message: 已经上线 }
  expect:
    status: succeeded
    result: { content: Announced to 1 person., data: { sent_to: [member@example.com] } }
    effects: [{ capability: inbox.send, target: member@example.com, performed: false }]
