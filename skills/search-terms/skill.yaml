version: 1.0.0
tags: [retrieval]
triggers:
  - rewrite this question as lookup terms
  - strip the filler from this query
  - 把这个问题改写成检索词
parameters:
  question:
    {
      type: string,
      description: As it was asked,
      required: true,
      maxLength: 2000,
      examples: ["How do I claim travel expenses?"],
    }
returns:
  type: object
  properties: { terms: { type: array, items: { type: string } } }
  required: [terms]
executor:
  entrypoint: index.mjs:main
