version: 1.0.0
tags: [passages]
triggers:
  - which runbook passages hold these terms
  - scan only the FAQ for these terms
  - 在一个资料库里查这些词
parameters:
  source: { type: string, description: Where to look, enum: [handbook, faq, runbooks], required: true }
  terms:
    {
      type: array,
      description: In lower case,
      items: { type: string, minLength: 1 },
      required: true,
      maxItems: 1000,
    }
returns: { type: object, required: [passages] }
