version: 1.0.0
tags: [tagging]
triggers:
  - what keywords should this post be tagged with
  - pull the main topics out of this ticket
  - 提取这段话的关键词
parameters:
  passage: { type: string, description: What to take the keywords from, required: true, minLength: 1 }
  count: { type: integer, description: How many to ask for at most, default: 8, minimum: 1, maximum: 30 }
returns:
  type: object
  properties:
    keywords: { type: array, items: { type: string, minLength: 1 }, uniqueItems: true, maxItems: 30 }
  required: [keywords]
model: { max_tokens: 2000 }
