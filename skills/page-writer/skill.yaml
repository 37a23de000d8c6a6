version: 1.0.0
tags: [publishing]
triggers:
  - lay this table out as a printable page
  - write these figures up as HTML
  - 把这张表排版成网页
parameters:
  title: { type: string, description: The page's heading, required: true }
  columns:
    { type: array, description: The table's headings, items: { type: string }, minItems: 1, required: true }
  rows: { type: array, description: A list of cells for each row, items: { type: array }, required: true }
  remark: { type: string, description: A paragraph under the heading, default: "" }
  picture: { type: string, format: file, description: "An SVG picture. Without it, there is only the table." }
returns: { type: object, required: [file, text] }
