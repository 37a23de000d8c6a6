version: 1.0.0
tags: [charts]
triggers:
  - plot these figures as bars
  - draw a bar graph of these values
  - 把这些数字画成柱状图
parameters:
  title: { type: string, description: What the values are, required: true, examples: [Tickets closed] }
  labels:
    {
      type: array,
      description: A name for each bar,
      items: { type: string },
      minItems: 1,
      required: true,
      examples: [[March, April]],
    }
  values:
    {
      type: array,
      description: A number for each label,
      items: { type: number },
      required: true,
      examples: [[41, 57]],
    }
returns: { type: object, required: [file, bars] }
