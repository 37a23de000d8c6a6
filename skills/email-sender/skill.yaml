version: 1.0.0
tags: [email]
triggers:
  - email this spreadsheet to the supplier
  - mail the customer their invoice
  - 给客户发一封邮件，附上报价单
parameters:
  to:
    type: array
    description: The recipients' addresses
    required: true
    items: { type: string, format: email }
    minItems: 1
    maxItems: 100
  subject: { type: string, description: The subject line, required: true, minLength: 1, maxLength: 200 }
  body: { type: string, description: The plain text of the email, required: true }
  attachments:
    type: array
    description: Files to attach, 10 MB in all
    items: { type: string, format: file }
    default: []
returns: { type: object, required: [sent_to, refused] }
permissions:
  allow: [smtp.send]
  connections: [mail]
approval:
  summary: "Email “{{ input.subject }}” to {{ join(', ', input.to) }}"
executor:
  entrypoint: executor.py:main
  timeout_seconds: 60
