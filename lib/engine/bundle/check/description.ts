import { type Message, msg } from "@/lib/platform/messages/message";

import type { Bundle } from "../read-bundle";
import type { Finding } from "./finding";
import type { RuleName } from "./rules";
import { locateField, excerpt, report } from "./text-file";

const WHEN =
  /\b(when(ever)?|use (it |this |this skill )?(for|to|if|before|after|on|during)|used? (for|to)|triggers?|triggered|activates?|ideal for)\b|当[^。]{0,120}时|时(使用|调用|触发|加载)|(?<!不|不适)(适用|用于|适合)|触发|使用场景/i;
const WHEN_NOT =
  /\b(not (for|when|to be|intended|meant|suitable|use|trigger)|(do not|don't|never|does not|doesn't|cannot|can't) \w|instead|except|excludes?|skip (for|when|if)|only (for|when))|不(适用|适合|用于|处理|支持|包括|包含|负责|做|要|应|能)|请勿|勿用|而非|改用|仅(用于|限|在)/i;
const RESULT =
  /\b(return|output|produc|generat|creat|giv|yield|report|list|writ|render|emit|deliver|summari[sz]|convert|extract|answer)(e|es|s|ing)?\b|\bcomes? back\b|返回|输出|生成|给出|得到|产出|列出|导出|转换[为成]/i;
const CATCH_ALL =
  /\b((any|all|every) (kinds? of |sorts? of |types? of )?(tasks?|requests?|questions?|conversations?|problems?|situations?)(?! (about|on|related|involving|that|where|with|to|for))|(for|with|do|does|handles?) (anything|everything)(?! (about|related|involving|that|from|in|to))|general[- ]purpose|all[- ](in[- ]one|purpose)|always use)\b|(任何|所有|一切|任意|各种|各类)(任务|问题|请求|对话|事情|场景|需求)|万能|全能|通用助手/i;

// Generic words, which don't count as concrete.
const FILLER = new Set(
  `a an the and or of for to with in on it this that is are be can you your use used uses when user users needed need
  needs skill skills tool tools helper assistant utility utilities help helps helping handle handles do does deal deals
  work works process processes manage manages assist assists support supports provide provides various general
  generic useful powerful helpful simple stuff thing things task tasks data content information request requests
  anything everything some all any many related`.split(/\s+/),
);
const CHINESE_FILLER =
  /一个|这个|用于|用来|可以|能够|帮助|协助|处理|管理|支持|提供|进行|完成|各种|各类|相关|通用|强大|有用|实用|工具|助手|技能|功能|任务|事情|问题|内容|数据|信息|用户|需要|使用|[的了和与或及是很当时]/g;

const MAX_LENGTH = 500;
const [MIN_EXAMPLES, MAX_EXAMPLES] = [3, 10];

export function checkDescription(bundle: Bundle): Finding[] {
  const { description, manifest, written } = bundle;
  // Claude Code shows this field beside the description.
  const whenToUse = written.skillMd?.values.when_to_use;
  const fullText = typeof whenToUse === "string" ? `${description} Use when ${whenToUse}` : description;
  const catchAll = CATCH_ALL.exec(description)?.[0];
  // A Chinese character says about as much as three letters.
  const length = description.replace(/\p{Script=Han}/gu, "xxx").length;
  const examples =
    bundle.triggers.length ||
    (fullText.match(/"[^"]{2,120}"|“[^“”]{2,120}”|「[^「」]{2,120}」|(?<!\w)'[^']{2,120}'(?!\w)/g)?.length ??
      0);

  const messages: [RuleName, Message | false][] = [
    [
      "description-when",
      !WHEN.test(fullText) &&
        msg("finding_description_when", "An agent has to guess which requests the skill is for."),
    ],
    [
      "description-when-not",
      !WHEN_NOT.test(fullText) &&
        msg(
          "finding_description_when_not",
          "The skill may compete with similar skills for the same requests.",
        ),
    ],
    [
      "description-result",
      !manifest.returns &&
        !RESULT.test(fullText) &&
        msg("finding_description_result", "A caller can't tell what result to expect."),
    ],
    [
      "description-vague",
      countConcreteWords(description) < 2 &&
        msg("finding_description_vague", '"{description}" could describe almost any skill.', {
          description: excerpt(description),
        }),
    ],
    [
      "description-catch-all",
      catchAll !== undefined &&
        msg("finding_description_catch_all", '"{text}" matches requests that the skill can\'t handle.', {
          text: excerpt(catchAll),
        }),
    ],
    [
      "description-long",
      length > MAX_LENGTH &&
        msg(
          "finding_description_long",
          "The description has {count, number} characters. Aim for {max} in English, or a third of that in Chinese.",
          { count: description.length, max: MAX_LENGTH },
        ),
    ],
    [
      "example-requests",
      (examples < MIN_EXAMPLES || examples > MAX_EXAMPLES) &&
        msg(
          "finding_example_count",
          "The skill has {count, plural, one {# example request} other {# example requests}}.",
          { count: examples },
        ),
    ],
  ];
  const examplesField = bundle.triggers.length > 0 ? "triggers" : "description";
  return messages.flatMap(([rule, message]) =>
    report(rule, locateField(bundle, rule === "example-requests" ? examplesField : "description"), message),
  );
}

function countConcreteWords(description: string): number {
  const words =
    description
      .toLowerCase()
      .replace(CHINESE_FILLER, " ")
      .match(/\p{Script=Han}{1,2}|[^\P{L}\p{Script=Han}]{2,}/gu) ?? [];
  return new Set(words.filter((word) => !FILLER.has(word))).size;
}
