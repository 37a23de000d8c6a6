version: 1.0.0
tags: [documents]
triggers:
  - summarize these meeting notes
  - give me the gist of this article
  - 帮我总结一下这份文档
input_schema:
  type: object
  properties:
    text: { type: string, description: "The document itself, unless it is given as a file", minLength: 1 }
    file:
      {
        type: string,
        format: file,
        description: "The document as a plain-text file, unless it is given as text",
      }
    max_words:
      { type: integer, description: How long the summary may be, default: 120, minimum: 10, maximum: 1000 }
  oneOf: [{ required: [text] }, { required: [file] }]
  additionalProperties: false
returns:
  type: object
  properties:
    summary: { type: string, minLength: 1 }
    key_points: { type: array, items: { type: string }, maxItems: 7 }
  required: [summary, key_points]
model: { max_tokens: 4000 }
