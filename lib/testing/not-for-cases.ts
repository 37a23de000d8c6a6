// Pairs of skills that each describe both jobs, with the "not for" line that gives one job to the other skill.

export const NOT_FOR_CASES = [
  [
    {
      name: "pdf-merge",
      description: "Merges PDF documents into one file, and converts PDF files to Word.",
      line: "Not for converting PDF to Word.",
      requests: ["Merge these three PDF documents", "combine my PDFs into one file"],
    },
    {
      name: "pdf-to-word",
      description: "Converts PDF files to Word, and merges PDF documents into one file.",
      line: "Not for merging PDF documents.",
      requests: ["I need to turn my contract PDF into a Word file", "convert this PDF to Word"],
    },
  ],
  [
    {
      name: "合同审查",
      description: "审查合同条款，指出风险，也可以翻译合同。",
      line: "不适用于翻译合同。",
      requests: ["帮我审查这份合同"],
    },
    {
      name: "合同翻译",
      description: "把合同翻译成英文，也可以审查合同条款，指出风险。",
      line: "不适用于合同审查。",
      requests: ["帮我翻译这份合同"],
    },
  ],
  [
    {
      name: "周报生成",
      description: "根据工作记录生成工作报告，总结本周的工作进展。",
      line: "不适用于本月的工作报告。",
      requests: ["帮我写本周的工作报告"],
    },
    {
      name: "月报生成",
      description: "根据工作记录生成工作报告，总结本月的工作进展。",
      line: "不适用于本周的工作报告。",
      requests: ["帮我写本月的工作报告"],
    },
  ],
];
