version: 1.0.0
tags: [chains]
triggers:
  - clean this data, chart it and export the result
  - go from this raw dump to a page with a graph
  - 先清洗数据，再画图，最后导出
parameters:
  file: { type: string, format: file, description: "The CSV file, with headings", required: true }
  title: { type: string, description: The page's heading, default: Totals }
  group_by:
    {
      type: string,
      description: "The heading of the column to group by. Without it, the first that holds text.",
    }
  encoding:
    type: string
    description: What it was saved in
    enum: [utf-8, gb18030, big5, windows-1252]
    aliases: { gbk: gb18030, gb2312: gb18030, latin1: windows-1252 }
    default: utf-8
  saved_in:
    type: string
    description: How its numbers and dates are written. Without it, an ambiguous file is refused.
    enum: [china, taiwan, us, uk, europe]
steps:
  - id: clean
    skill: csv-cleaner
    input: { file: "{{ input.file }}", encoding: "{{ input.encoding }}" }
  - id: total
    skill: report-builder
    input:
      file: "{{ steps.clean.data.file }}"
      group_by?: "{{ input.group_by }}"
      saved_in?: "{{ input.saved_in }}"
  - id: chart
    skill: bar-chart
    preconditions:
      - {
          that: "{{ steps.total.data.table }}",
          message: There are too many groups for a page. Group by another column.,
        }
    input:
      title: "{{ steps.total.data.columns[-1] }} by {{ steps.total.data.columns[0] }}"
      # The last row is the total.
      labels: "{{ map(&[0], steps.total.data.table[:-1]) }}"
      values: "{{ map(&[-1], steps.total.data.table[:-1]) }}"
  - id: export
    skill: page-writer
    input:
      title: "{{ input.title }}"
      remark: "{{ steps.clean.content }} {{ steps.total.content }}"
      columns: "{{ steps.total.data.columns }}"
      rows: "{{ steps.total.data.table }}"
      picture: "{{ steps.chart.data.file }}"
output:
  status: success
  content: "{{ steps.export.data.text }}"
  page: "{{ steps.export.data.file }}"
