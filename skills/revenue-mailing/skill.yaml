version: 1.0.0
tags: [chains]
triggers:
  - get the managers their Monday numbers
  - query revenue, write it up, and mail it out
  - 查一下业绩，写好后发给经理
parameters:
  to:
    {
      type: array,
      description: Who gets it,
      items: { type: string, format: email },
      minItems: 1,
      required: true,
    }
  last_day:
    {
      type: string,
      format: date,
      description: "The last of its seven days. Without it, the task's, or else the latest Sunday.",
    }
  add_column:
    type: string
    description: One more column. Without it, the task's columns, or else region.
    enum: [region, product_line, product]
    aliases: { 地区: region, 产品线: product_line, 产品: product }
steps:
  - id: query
    skill: sales-query
    input:
      last_day?: "{{ input.last_day }}"
      add_column?: "{{ input.add_column }}"
  - id: write
    skill: page-writer
    preconditions:
      - { that: "{{ steps.query.data.rows }}", message: "Those days have no sales, so nothing is sent." }
    input:
      title: "Sales from {{ steps.query.data.first_day }} to {{ steps.query.data.last_day }}"
      remark: "In all: {{ steps.query.data.total }}"
      columns: "{{ steps.query.data.columns }}"
      rows: "{{ steps.query.data.rows }}"
  - id: send
    skill: email-sender
    input:
      to: "{{ input.to }}"
      subject: "Sales to {{ steps.query.data.last_day }}"
      body: "{{ steps.write.data.text }}"
      attachments: ["{{ steps.write.data.file }}"]
