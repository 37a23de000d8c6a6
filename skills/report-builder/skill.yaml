version: 1.0.0
tags: [spreadsheets, reports]
triggers:
  - turn this CSV into an Excel summary by department
  - make a monthly trend workbook from this export
  - 把这个 CSV 做成汇总表
parameters:
  file:
    {
      type: string,
      format: file,
      description: "The CSV file, with headings in its first row",
      required: true,
    }
  kind:
    type: string
    description: What the sheet shows
    enum: [summary, detail, trend]
    aliases: { 汇总: summary, 明细: detail, 趋势: trend }
    default: summary
  group_by:
    {
      type: string,
      description: "The heading of the column to group by. Without it, the first that holds text or, for a trend, dates.",
    }
  period:
    type: string
    description: The step of a trend
    enum: [day, week, month]
    aliases: { 日: day, 周: week, 月: month }
    default: month
  saved_in:
    type: string
    description: The regional settings of the spreadsheet that saved it. Without it, an ambiguous file is refused.
    enum: [china, taiwan, us, uk, europe]
    aliases: { 中国: china, 台灣: taiwan, gbk: china, big5: taiwan }
returns: { type: object, required: [file, rows] }
executor:
  entrypoint: index.mjs:main
  timeout_seconds: 120
  memory_mb: 2048
