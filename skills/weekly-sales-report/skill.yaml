version: 1.0.0
tags: [sales, reports]
triggers:
  - post last week's sales numbers
  - how did each region sell last week
  - 生成上周的销售周报
parameters:
  as_of:
    type: string
    format: date
    description: A day in the week after the one to report on. Without it, today.
returns:
  type: object
  required: [from, to, total, by_product_line, by_region, top_products]
permissions:
  allow: [database.read, webhook.send]
  deny: [database.write]
  connections: [sales-db, sales-webhook]
approval:
  summary: Post the sales report for the last whole week before {{ input.as_of || 'today' }}
executor:
  entrypoint: executor.py:main
  allow_retry: true
fallback: { message: The sales report could not be made. Nothing was posted. }
