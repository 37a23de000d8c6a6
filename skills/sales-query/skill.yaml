version: 1.0.0
tags: [lookup]
triggers:
  - look up takings between these two dates
  - drill down further, by another field
  - 按日期查一下流水明细
parameters:
  first_day:
    {
      type: string,
      format: date,
      description: "Without it, the task's, or else six days before the last day.",
    }
  last_day: { type: string, format: date, description: "Without it, the task's, or else the latest Sunday." }
  add_column:
    type: string
    description: One more column to break the figures down by. Without it, the task's columns, or else region.
    enum: [region, product_line, product]
    aliases: { 地区: region, 产品线: product_line, 产品: product }
returns: { type: object, required: [first_day, last_day, columns, rows, total] }
permissions:
  allow: [database.read]
  connections: [sales-db]
