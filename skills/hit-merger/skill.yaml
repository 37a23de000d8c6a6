version: 1.0.0
tags: [ranking]
triggers:
  - merge these hit lists and drop the repeats
  - fuse several rankings into one
  - 把多路结果合并去重
parameters:
  hits:
    type: array
    description: The hits of every list
    required: true
    items: { type: object, required: [source, title, text, score] }
  limit: { type: integer, description: How many to keep, default: 5, minimum: 1 }
returns: { type: object, required: [hits, text] }
