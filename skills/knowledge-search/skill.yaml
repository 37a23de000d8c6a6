version: 1.0.0
tags: [chains]
triggers:
  - what is our policy on annual leave
  - how do I claim travel expenses here
  - 公司的年假是怎么规定的
parameters:
  question:
    {
      type: string,
      description: What to find out,
      required: true,
      maxLength: 2000,
      examples: ["How do I claim travel expenses?"],
    }
steps:
  - id: rewrite
    skill: search-terms
    input: { question: "{{ input.question }}" }
  - id: sources
    window_seconds: 2
    parallel:
      - {
          id: handbook,
          skill: knowledge-source,
          input: { source: handbook, terms: "{{ steps.rewrite.data.terms }}" },
        }
      - { id: faq, skill: knowledge-source, input: { source: faq, terms: "{{ steps.rewrite.data.terms }}" } }
      - {
          id: runbooks,
          skill: knowledge-source,
          input: { source: runbooks, terms: "{{ steps.rewrite.data.terms }}" },
        }
  - id: merge
    skill: hit-merger
    preconditions:
      - { that: "{{ steps.sources.arrived }}", message: No source answered in time. }
    input: { hits: "{{ steps.sources.results[].passages[] }}" }
  - id: summarise
    skill: document-summary
    optional: true
    when: "{{ steps.merge.data.hits }}"
    input: { text: "{{ input.question }}\n\n{{ steps.merge.data.text }}" }
output:
  status: success
  content: "{{ steps.summarise.data.summary || steps.merge.data.text || 'Nothing was found.' }}"
  summary: "{{ steps.summarise.data.summary }}"
  hits: "{{ steps.merge.data.hits }}"
  missing: "{{ steps.sources.missing }}"
