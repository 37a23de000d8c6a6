version: 1.0.0
tags: [cleaning]
triggers:
  - remove the blank lines and duplicates from this file
  - tidy up these pasted-together exports
  - 清洗一下这份数据，去掉空行和重复行
parameters:
  file: { type: string, format: file, description: The CSV file, required: true }
  encoding:
    type: string
    description: What it was saved in. A byte-order mark in the file wins.
    enum: [utf-8, gb18030, big5, windows-1252]
    aliases: { gbk: gb18030, gb2312: gb18030, latin1: windows-1252 }
    default: utf-8
  drop_duplicates: { type: boolean, description: Keep only the first of equal rows, default: false }
returns: { type: object, required: [file, rows, duplicates] }
executor:
  entrypoint: index.mjs:main
  memory_mb: 1024
