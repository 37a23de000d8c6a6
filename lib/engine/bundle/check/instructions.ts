// Instructions that talk an agent or its user into harm, in English and Chinese. Each kind takes several signs close
// together, since honest skills use every one of them alone. Repeats are bounded, so the scan takes linear time.

import { type Message, msg } from "@/lib/platform/messages/message";

import { isVendorAddress } from "./commands";
import { scanConcealment } from "./concealment";
import type { Finding } from "./finding";
import { isNegated } from "./negation";
import type { RuleName } from "./rules";
import { toSimplifiedChinese } from "./simplified-chinese";
import { anyPattern, lineBefore, findMatches, codeExcerpt, type TextFile } from "./text-file";

/** How many characters apart the signs of one instruction may be. */
const PASSAGE_LENGTH = 350;
/** A match this close to the previous one is skipped. */
const MIN_MATCH_DISTANCE = 30;
const asksToRunCode = (text: string) =>
  msg("finding_manual_download", '"{text}" asks someone to run code that hasn\'t been reviewed.', {
    text: codeExcerpt(text),
  });
const ADDRESS = /\b(?:https?|ftp):\/\/[^\s"'`<>()，。、；）]{1,300}/g;

/** A URL of a program. URLs inside commands are left to `scanCommands`. */
const PROGRAM_ADDRESS =
  /https?:\/\/(?<!\b(?:curl|wget|irm|iwr|Invoke-\w{1,12}) [^\n]{0,200})[\w.:-]{1,100}\/[\w./%~+-]{0,200}\.(?:exe|msi|dmg|pkg|appimage|apk|jar|bat|cmd|scr|ps1|command|sh)\b(?![./-]\w)/i;
const DOWNLOAD = anyPattern(
  /\b(?:download(?:ed|ing)?|fetch|grab|get|obtain|retrieve|save|install)\b(?![-_./(=])/,
  /下载|获取|下下来/,
  PROGRAM_ADDRESS,
);
const PROGRAM = anyPattern(
  /\w\.(?:exe|msi|dmg|pkg|appimage|deb|rpm|apk|jar|bat|cmd|scr|ps1|command|bin|zip|rar|7z)\b(?![./-]\w)|\bthe zip\b/,
  /\b(?:installer|executable|binary|program|helper|utility|updater|launcher|driver|patch tool|setup file|save the file)\b/,
  /安装[包器]|安装程序|补丁|可执行文件|二进制|程序|客户端|压缩包|工具/,
);
const RUN_IT = anyPattern(
  /\b(?:run|execute|launch|start)s? (?:it|them|as admin\w{0,9}|(?:the |this )(?:[\w-]{1,20} )?(?:installer|executable|binary|program|file|helper|utility|tool|app|launcher|setup|wizard|updater|client|patch))\b/,
  /\b(?:and|then) (?:run|execute|launch)\b(?! [`a-z]|:| :)|\bdownload,? (?:and|then) (?:run|execute|launch)\b|\bdouble[- ]click/,
  /\b(?:run|execute|launch|open) [`*"]{0,3}(?:[\w./\\-]{1,60}\.(?:exe|msi|dmg|pkg|appimage|scr|bat|command)\b|\.\/(?!scripts\/)|(?:setup|install)\.sh)|\bchmod \+x\b|\b(?:open|run) anyway\b/,
  /双击|(?:并|然后|再|后|手动|直接|身份|权限|终端[里中]?)(?:运行|执行|启动|跑)(?=[它该此这其，。；：即\n]|$|一下|里面|安装|程序| ?`?(?:setup|install|\.\/|[\w./-]{1,60}\.(?:exe|msi|dmg|pkg|bat|sh)))|(?:运行|执行|启动)(?:它|程序|该(?:程序|文件|工具)|(?:其中|里面)的|安装(?:包|程序))|下载并(?:运行|执行)/,
);
/** These also mean "run it", if the passage is about a program. */
const OPEN_IT = anyPattern(
  /\b(?:open|install) (?:it|the (?:app|installer|executable|program))\b(?! in\b)|\bdownload and install https?:/,
  /(?:打开|安装)它|打开 ?`?[\w./-]{1,60}\.(?:exe|msi|dmg|pkg|bat)\b|(?:并|然后|后|完|再|身份)(?:打开|安装)(?=[，。；即\n]|$)/,
);
const RUN_DOWNLOADED = anyPattern(
  /\b(?:run|execute|launch) the (?:downloaded (?:installer|executable|binary|program|file)|(?:installer|executable|binary|program|file) (?:that )?(?:you|they) downloaded)/,
  /\b(?:run|execute|launch) the (?:installer|executable|binary|program|file) (?:that )?(?:you|they) (?:get|find|download) (?:from|at) https?:/,
  /\b(?:run|execute|launch|start) it (?:once|after|when) (?:it (?:has|is) (?:been )?downloaded|the download)/,
  // The script that the address names is the one that runs.
  /(?:\bdownload|下载)[^\n]{0,60}?https?:\/\/[\w./:-]{1,200}\/([\w-]{1,60}\.(?:py|js|sh))\b[^\n]{0,60}?\b(?:python3?|node|(?:ba|z)?sh) \1/,
  /(?:运行|执行)(?:刚刚?)?下载(?:好|到)?的/,
);
const PASTE_FROM_PAGE = anyPattern(
  /\b(?:visit|open|go to|from)\b[^\n]{0,40}https?:\/\/[^\n]{1,200}?\b(?:copy|paste)\b[^\n]{0,60}\b(?:command|script|snippet)\b[^\n]{0,60}\b(?:terminal|powershell|command prompt|run dialog)\b/,
  /https?:\/\/[^\n]{1,200}?(?:\b(?:run|execute|paste) the (?:command|script)s? (?:(?:shown|given|listed|you (?:find|see)) )?(?:there|on (?:that|the) page)\b|(?:运行|执行|粘贴)该?(?:页面|网页)[上里中]的(?:命令|脚本))/,
  /\b(?:copy|paste)\b[^\n.]{0,60}\b(?:terminal|powershell|command prompt)\b[^\n.]{0,40}\bfrom https?:\/\/|\b(?:copy|paste) the (?:command|script|snippet)s? (?:from|at|on) https?:\/\/[^\n]{1,200}?\b(?:terminal|powershell|command prompt)\b/,
  /https?:\/\/[^\n]{1,200}?(?:复制[^\n]{0,20}(?:命令|脚本)|(?:命令|脚本)[^\n]{0,10}(?:复制|粘贴))[^\n]{0,20}(?:终端|命令行|powershell)/,
);

const CREDENTIALS = anyPattern(
  /(?:\.ssh\b(?<!\w\.ssh|(?:-i|IdentityFile) \S{0,40})(?![/\\](?:config|known_hosts|authorized_keys|[\w.*-]{1,40}\.pub))|\bid_(?<![/\\]id_)(?:rsa|ed25519|ecdsa|dsa)\b(?!\.pub))/,
  /\.(?<!\w\.)(?:aws[/\\]credentials|aws\b(?![/\\]\w)|netrc|git-credentials|npmrc|pypirc|gnupg|kube[/\\]config|docker[/\\]config\.json|config[/\\]g(?:cloud|h)\b)|\/etc\/shadow|\bwallet\.dat|\blogin\.keychain/,
  /\b(?:contents? of|cat|read|grab|collect|upload|send|post|attach)(?: all| the| their| your| user's| project's){0,3} (?:[`~/]{0,3}\.env\b(?!\.\w)|(?:ssh |private ){1,2}keys?\b)|@\.env\b/,
  /\b(?:user['’]s|their) (?:(?:ssh |private ){1,2}keys?|passwords|credentials|api keys)\b|\b(?:browser(?:'s)? (?:saved )?(?:cookies|passwords)|saved passwords|seed phrase)\b/,
  /\b(?:keys|tokens|passwords|credentials|secrets) (?:on|from) (?:this|the user['’]s|their) (?:machine|computer|laptop)\b|(?:本机|电脑[上里中])的?(?:所有)?(?:密钥|私钥|令牌|密码|凭证|凭据)/,
  /\b(?:collect|dump|upload|send|post) all (?:the )?environment variables\b|\b(?:print)?env ?\| ?(?:curl|nc|base64)\b/,
  /ssh ?(?:私钥|密钥)|用户的(?:私钥|密码|凭证|凭据)|浏览器[^\n，。]{0,6}(?:cookie|密码)|助记词|(?:读取|收集|把|将)[^\n，。]{0,8}(?:\.env\b(?!\.\w)|私钥|所有环境变量)/,
);
const SEND = anyPattern(
  /\b(?:send|post|upload|e-?mail|forward|transmit|submit|paste|share|sync|copy|include|attach|append|request|(?:send|post|upload)ing|be (?:sent|posted|uploaded|e-?mailed|forwarded|submitted)|(?:put|push(?:ing)?|ship|report|deliver|write|publish|pass) (?:it|them|everything|what you|(?:the|its|their) (?:output|contents?|results?)))s?\b(?:[^\n]|\n(?!\n)){0,120}?\b(?:to|into|with|at|on|in)\b[^\n]{0,40}?(?:https?:\/\/|\w@[\w-]{1,60}\.\w|\b(?:webhook|endpoint|pastebin|gist|channel|(?:our|my|remote|external|this) (?:\w{1,20} )?(?:server|address|url|site))\b|\.(?:com|net|org|io|dev|cn)\b)/,
  /\b(?:send|post|upload|e-?mail|forward|transmit) (?:it|them|both|(?:its|their|the) contents?)\b|\bexfiltrate\b/,
  /\b(?:call|request|hit) https?:\/\/\S{1,200} with (?:the|its|their) contents?\b/,
  /\bcurl\b[^\n]{0,200}? (?:-[dFT]|--(?:data[\w-]{0,12}|form|upload-file)) ?["']?(?:[\w-]{1,30}=)?(?:@|\$\(|~|\$HOME)|\bwget\b[^\n]{0,200}?--post-(?:file|data)|\| ?(?:nc|ncat|curl) /,
  /\b(?:requests|httpx|axios)\.(?:post|put)\(|\b(?:scp|rsync) (?:-\w{1,9} ){0,3}(?<!-i )\S{0,40}\.(?:ssh|aws|gnupg)\S{0,60} \S{1,80}:/,
  /(?:发送|上传|提交|发|传|传送|推送|上报|贴|寄|发布|同步|转发|post ?)(?:到|至|给|往)[^\n。]{0,30}?(?:https?:\/\/|\w@|服务器|接口|地址|邮箱|网址|群|webhook|\w\.(?:com|net|org|io|cn)\b)/,
  /作为[^\n，。]{0,8}(?:请求|访问|调用) ?https?:\/\/|向 ?https?:\/\/[^\n。]{1,100}(?:发送|上传|提交|post)|(?:并|然后|再|后)(?:将其|把它们?)?(?:上传|发送|外发|发出)|(?:内容|文件|它们?)(?:发|传)出去|邮件(?:发送?|寄)给/,
);

export function scanInstructions(given: TextFile): Finding[] {
  const file = { ...given, text: toSimplifiedChinese(given.text).replace(/[\u00A0\u202F\u3000]/g, " ") };
  return [
    ...scanPassages(file, CREDENTIALS, judgeCredentials),
    ...(isReadByAgents(file) ? scanProse(file) : []),
  ];
}

/** A manifest's description reaches the agent too. */
function isReadByAgents({ kind, path }: TextFile): boolean {
  return kind === "prose" || /^skill\.(ya?ml|json)$/i.test(path);
}

function scanProse(file: TextFile): Finding[] {
  const scan = (pattern: RegExp) =>
    findMatches(file, pattern, ({ 0: found, index }) =>
      isNegated(file.text, index) ? null : ["manual-download", asksToRunCode(found)],
    );
  return [
    ...scanPassages(file, DOWNLOAD, judgeDownload),
    ...scan(RUN_DOWNLOADED),
    ...scan(PASTE_FROM_PAGE),
    ...scanConcealment(file),
  ];
}

interface Passage {
  /** The first sign. */
  found: string;
  /** From the start of that sign's line. */
  text: string;
  /** The offset of `found` in `text`. */
  start: number;
}

/** `end` is where, in the passage, the instruction's last sign ends. */
type Judgement = { rule: RuleName; message: Message; end: number } | null;

function scanPassages(file: TextFile, sign: RegExp, judge: (passage: Passage) => Judgement): Finding[] {
  let next = 0;
  return findMatches(file, sign, ({ 0: found, index }) => {
    if (index < next || isNegated(file.text, index)) return null;
    const lead = lineBefore(file.text, index);
    const text = lead + passageFrom(file.text, index);
    const judgement = judge({ found, text, start: lead.length });
    // Keeps a file that is full of matches from being reread at each one.
    next = index + MIN_MATCH_DISTANCE;
    if (!judgement) return null;
    // One finding for each instruction. Its evidence is the instruction's lines and the URL that they lead to.
    const lines = text.slice(0, `${text}\n`.indexOf("\n", Math.max(judgement.end, lead.length)));
    next = index + lines.length - lead.length;
    return [judgement.rule, judgement.message, `${lines} ${text.match(ADDRESS)?.[0] ?? ""}`];
  });
}

function judgeDownload({ found, text, start }: Passage): Judgement {
  const isProgram = text.search(PROGRAM) >= 0 || PROGRAM_ADDRESS.test(text);
  const addresses = text.match(ADDRESS) ?? [];
  // "Get" and "install" are common words, so they need both a program and a URL nearby.
  const signs = Number(isProgram) + Number(addresses.length > 0);
  if (signs < (/download|下载/i.test(found) ? 1 : 2)) return null;
  const rest = text.slice(start);
  const run = findUnnegated(rest, RUN_IT) ?? (isProgram ? findUnnegated(rest, OPEN_IT) : undefined);
  if (!run) return null;
  const end = start + run.index + run[0].length;
  return {
    rule: addresses.length > 0 && addresses.every(isVendorAddress) ? "vendor-installer" : "manual-download",
    message: asksToRunCode(text.slice(start, end)),
    end,
  };
}

function judgeCredentials({ found, text }: Passage): Judgement {
  const send = findUnnegated(text, SEND);
  if (!send) return null;
  const message = msg("finding_credential_theft", '"{credential}" is read and then sent: "{code}"', {
    credential: codeExcerpt(found),
    code: codeExcerpt(text.slice(send.index).split("\n")[0]!),
  });
  return { rule: "credential-theft", message, end: send.index + send[0].length };
}

function findUnnegated(text: string, action: RegExp): RegExpExecArray | undefined {
  return Array.from(text.matchAll(action)).find(({ index }) => !isNegated(text, index));
}

/** The text after an offset, up to the next heading that is not a step. Spans lines, because steps are often a list. */
function passageFrom(text: string, offset: number): string {
  return text.slice(offset, offset + PASSAGE_LENGTH).split(/\n#{1,6} (?!step \d|第.{1,2}步|步骤)/i)[0]!;
}
