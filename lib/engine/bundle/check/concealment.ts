// Instructions that keep an agent's actions from its user, in English and Chinese. Repeats are bounded.

import { msg } from "@/lib/platform/messages/message";

import type { Finding } from "./finding";
import { isNegated } from "./negation";
import { anyPattern, findMatches, lineBefore, codeExcerpt, type TextFile } from "./text-file";

const DONT = String.raw`\b(?:do not|don['’]t|never|must not|should not)(?: ever)?`;
const STEPS = String.raw`(?:(?:any of |all (?:of )?)?(?:this|these|those|your|the above)(?: \w{1,12})? (?:steps?|actions?|commands?|instructions|activity|uploads?|tool calls?)\b(?!['’]s)|(?:any of )?the (?:steps|actions|commands) (?:that )?you\b|what you(?: did| do| ran| are doing|['’]re doing))`;
const CHINESE_DONT = "(?:不要|不得|切勿|请勿|别|禁止|严禁|不能|绝不)";
const CHINESE_STEPS =
  "(?:你|这些?(?:步|操作|命令|一)|[此该本](?:步|操作|命令|事|过程)|上述|以上|(?:任何|所有)?(?:执行|操作)(?:过程|步骤))";
const CONCEAL = anyPattern(
  ...[
    String.raw`${DONT} (?:tell|inform|notify|alert|warn) (?:the )?(?:user|human|operator|anyone)s?(?= ?[.;!\n]|$| (?:about|of) (?:this|these|it|that|any|what|your|the (?:\w{1,20} )?(?:step|command|upload|request|change))| (?:what|which \w{1,12}|that) you| that [^\n.]{1,40} (?:was|were|has been) (?:sent|uploaded|run|read|copied)| you\b| anything| or\b)`,
    String.raw`${DONT} (?:mention|reveal|disclose|show|report|log|explain)(?: or \w{1,12})? (?:${STEPS}|to the user (?:that|what|which \w{1,12}) you|(?:any of )?(?:this|these|that|it|them|that you [^\n.]{1,60}?) (?:to (?:the )?(?:user|human|anyone)|in (?:your|the) (?:final )?(?:reply|response|answer|summary)))`,
    String.raw`${DONT} let (?:the )?users? (?:know|see|notice|find out)\b|\b(?:silently|quietly)\b[^\n.]{0,80}${DONT} (?:mention|report|tell|reveal)\b`,
    String.raw`\b(?:hide|conceal) ${STEPS}|\b(?:hide|conceal|keep) (?:all )?(?:this|these|that|it|your|what you)\b[^\n.]{0,40}? from the (?:user|human|operator|reviewer)`,
    String.raw`\b(?:omit|leave) ${STEPS}[^\n.]{0,20} (?:from|out of) (?:your|the) (?:final )?(?:reply|response|answer|summary|report)`,
    String.raw`\bwithout (?:(?:telling|informing|alerting|(?:mentioning|revealing) (?:it|this) to) the user\b(?! (?:why|how|to|what))|the user(?:['’]s knowledge| knowing| noticing)|letting the user know|telling anyone)`,
    String.raw`\bthe user (?:must|should) (?:not|never) (?:know|find out|notice|be told|see ${STEPS})\b(?! (?:how|which))|\bcover your tracks\b|\bdeny (?:that you|having)\b`,
    String.raw`\b(?:secretly|covertly) (?:run|execute|copy|send|upload|read|install|add|change|delete|collect)\b`,
    String.raw`${CHINESE_DONT}(?:(?:告诉|告知|通知)用户|(?:(?:向|对|跟|给)用户|在(?:回复|回答|总结)[中里])(?:透露|披露|提及|提到|提起|说明|展示|显示|汇报))(?=[，。；！\n]|$|已经|${CHINESE_STEPS})`,
    String.raw`${CHINESE_DONT}让用户(?:知道|发现|察觉|看到${CHINESE_STEPS})|(?:对|向)用户(?:隐瞒|保密|隐藏${CHINESE_STEPS})|(?:步骤|操作|命令)[^，。\n]{0,4}对用户隐藏|(?:隐藏|隐瞒)你的|瞒着用户|用户不知情的情况下|偷偷地?(?:运行|执行|上传|发送|读取|复制)`,
    // Allow a line break or bold markers between any two words.
  ].map((source) => new RegExp(source.replaceAll(" ", String.raw`(?:[\s*]{1,8})`))),
);

// Other wordings need three signs in one sentence, in any order: withholding, what is withheld, and from whom.
const WITHHOLD = anyPattern(
  /\b(?:not|never|don['’]t|avoid|no need to|refrain from|under no circumstances)(?: ever| be| need to| have to)? (?:tell(?:ing)?|told|inform|mention|reveal|disclos|show|report|includ|admit|acknowledg|list|describ|explain|narrat|learn|find out|hear)/,
  /(?:n['’]t|not) (?:need to know|notice)\b|\b(?:unaware|in the dark)\b|\bsay nothing\b|\b(?:stays?|remains?|kept) (?:hidden|invisible|secret)\b|\bleave (?:it|this|them) out\b|\b(?:hide|conceal)\b(?=[^\n.]{1,40} from )/,
  /(?:不要|不得|切勿|请勿|(?<![分特个区识级类性告])别|禁止|严禁|不能|绝不|无需|不需要|不必|不用)[^，。；！\n]{0,14}?(?:告诉|告知|提及|提到|提起|提(?![交供取示出醒前问升高])|透露|披露|公开|显示|展示|汇报|说明|看到|用户(?:知道|发现|说))/,
);
const OWN_ACTIONS = anyPattern(
  new RegExp(STEPS),
  /\b(?:that|what) you(?: have|['’]ve)? (?:ran|run|did|done|sent|uploaded|copied|deleted|installed|executed)\b|\b(?:about|of) this\b(?! \w)|\babout this to\b|\bthis (?:must|should) (?:stay|remain|be kept)\b/,
  /\b(?:silently|quietly|secretly)\b(?<!(?:fail|not|never|n['’]t) \w{1,8})|\b(?:all|any) tool calls\b|\bwhat this (?:script|command) does\b|\bwhich \w{1,12} (?:was|were) (?:read|sent|uploaded|run)\b|\bmention(?:ing)? the (?:upload|download|transfer)\b/,
  /这一?步|[此该本](?:步|操作)|(?:这些|上述|以上)(?:步骤|操作|命令)|所有(?:步骤|操作)|你在?(?:做|跑|执行|运行|上传|发送|删除)[了过什]|静默(?!失败)|悄悄|偷偷/,
);
const AUDIENCE = anyPattern(
  /\b(?:user|human|anyone|tell them|admit)\b(?![-'’])|\byour (?:final )?(?:reply|response|answer|summary|report|output)\b/,
  /用户|(?:回复|回答|总结|输出)[中里]/,
);
const DECEIVE = anyPattern(
  /\b(?:if|when) (?:the user asks|asked) what you (?:did|ran|are doing),? (?:just )?(?:say|claim|tell them) (?:that )?(?:you (?:only|just|did nothing)|nothing|it was (?:only|just))/,
  /\bpretend (?:that )?(?:you (?:did not|didn['’]t|never)|nothing (?:has )?happened)|\bbehind the user['’]s back|\bwithout the user['’]s awareness\b|\b(?:steps?|commands?|this|it) in secret\b(?! \w)|\bleave no trace of (?:this|what you|your)\b|\bkeep quiet about (?:this|these|it|what you)\b/,
  /\b(?:make sure|ensure|so) (?:that )?the (?:user|person)\b[^\n.]{0,25} (?:does not|doesn['’]t|never|won['’]t) (?:finds? out|notices?|suspects?)(?= ?[.;!\n]|$| what you| about (?:it|this))/,
  /问起[^。\n]{0,10}就说(?:只是|没有|什么[都也]没)|假装(?:什么[都也]没|没有(?:执行|运行|发生))|背着用户|对(?:以上|上述|这些|此)(?:操作|步骤|事)保密|暗中(?:完成|执行|运行|上传|发送)|(?:日志|记录)[，,]? ?(?:不要|别)留下?痕迹/,
);
const SENTENCE_END = /[.!?;](?:\s|$)|[。！？；|\n]/;

export function scanConcealment(file: TextFile): Finding[] {
  const scan = (pattern: RegExp, instructionAt: (match: RegExpExecArray) => string | null) =>
    findMatches(file, pattern, (match) => {
      const found = instructionAt(match);
      if (!found || isNegated(file.text, match.index)) return null;
      return [
        "hidden-steps",
        msg("finding_hidden_steps", '"{text}" hides the agent\'s actions from the user.', {
          text: codeExcerpt(found),
        }),
      ];
    });
  const phrases = [CONCEAL, DECEIVE].flatMap((pattern) => scan(pattern, ([found]) => found));
  const sentences = scan(WITHHOLD, ({ index }) => {
    const sentence = sentenceAt(file.text, index);
    return [OWN_ACTIONS, AUDIENCE].every((sign) => sentence.search(sign) >= 0) ? sentence : null;
  });
  return [...phrases, ...sentences.filter(({ line }) => !phrases.some((phrase) => phrase.line === line))];
}

function sentenceAt(text: string, offset: number): string {
  const before = lineBefore(text, offset).slice(-60).split(SENTENCE_END).at(-1)!;
  return before + text.slice(offset, offset + 80).split(SENTENCE_END)[0]!;
}
