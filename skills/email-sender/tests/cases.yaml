# Test data: the addresses are made up.
- name: sends one email, with its attachment
  input:
    {
      to: [a@example.com, B@example.com],
      subject: 报价单,
      body: See attached.,
      attachments: [tests/quote.txt],
    }
  expect:
    status: succeeded
    result: { data: { sent_to: [a@example.com, b@example.com], refused: [] } }
    effects:
      - capability: smtp.send
        target: a@example.com, b@example.com
        detail: "Subject: 报价单\nAttached: quote.txt (11 B)\n\nSee attached."
        performed: false
- name: refuses what is no address
  input: { to: [nobody], subject: Hello, body: Hello }
  expect: { error: { code: invalid_input } }
