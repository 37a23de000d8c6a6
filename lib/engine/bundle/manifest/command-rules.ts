// Which commands a caller may run without snippets, and with which arguments. None of them may run the caller's code.
//
// Where a tool has options that load code, the safe options are listed, so one that a later release adds is refused.
// ImageMagick is left out: it chooses a decoder by a file's content, and some of its formats are scripts.

import { toolOf } from "@/lib/engine/sandbox/tools/document-tools";
import { type Message, msg } from "@/lib/platform/messages/message";

/** Returns the first argument that is not allowed. */
type ArgumentRule = (args: string[]) => string | undefined;

/** Well-known packages that only convert files. Others, such as pytest or markdown, load code that their arguments name. */
export const COMMAND_MODULES = ["markitdown", "pymupdf"];

const setOf = (words: string) => new Set(words.split(/\s+/));
const isOption = (arg: string) => /^-(?!$|\d)/.test(arg);

const PANDOC_FORMAT_OPTIONS = setOf("-f -r -t -w --from --read --to --write");
const PANDOC_OPTIONS =
  setOf(`-o --output -s --standalone -M --metadata --metadata-file -V --variable --template
  --wrap --columns --toc --table-of-contents --toc-depth -N --number-sections --top-level-division --extract-media
  --resource-path -H --include-in-header -B --include-before-body -A --include-after-body --no-highlight
  --highlight-style --dpi --eol --reference-doc --self-contained --embed-resources --shift-heading-level-by
  --track-changes --strip-comments --reference-links --markdown-headings --slide-level --section-divs -c --css
  --epub-cover-image --epub-metadata -C --citeproc --bibliography --csl --mathml --mathjax --katex --file-scope --ascii
  --sandbox --quiet --verbose --version --help`);

/** A format with a dot in it is a Lua script. A PDF is made by an engine such as TeX, which runs what the document says. */
const pandoc: ArgumentRule = (args) =>
  args.find((arg, index) => {
    const isBuiltIn = (format: string) => /^(?!pdf)\w+([+-]\w+)*$/i.test(format);
    if (/^\+|\.(pdf|lua)$/i.test(arg)) return true;
    if (PANDOC_FORMAT_OPTIONS.has(args[index - 1] ?? "")) return !isBuiltIn(arg);
    if (!arg.startsWith("-") || arg === "-") return false;
    const [, option = arg, value] = /^(--[\w-]+)=(.*)$/s.exec(arg) ?? [];
    if (!PANDOC_FORMAT_OPTIONS.has(option)) return !PANDOC_OPTIONS.has(option);
    return value !== undefined && !isBuiltIn(value);
  });

const OFFICE_OPTIONS = setOf("--headless --norestore --nologo --convert-to --outdir --version");

/** An address such as `macro:…` starts a macro, and a path with `..` could reach the profile, which holds macros. */
const libreOffice: ArgumentRule = (args) =>
  args.find((arg, index) => {
    const before = args[index - 1];
    if (before === "--convert-to") return !/^\w+(:|$)/.test(arg);
    if (arg.startsWith("-")) return before === "--outdir" || !OFFICE_OPTIONS.has(arg);
    // A file before --convert-to is opened, and not converted.
    return /[:%]|\.\./.test(arg) || (before !== "--outdir" && index < args.indexOf("--convert-to"));
  });

const FFMPEG_FILTER_OPTIONS = setOf("-vf -af -filter -filter_complex -lavfi");
const FFMPEG_OPTIONS =
  setOf(`-i -y -n -f -c -codec -vcodec -acodec -b -q -qscale -crf -preset -tune -profile -level -r
  -framerate -s -aspect -pix_fmt -ss -sseof -t -to -frames -vframes -an -vn -sn -ar -ac -ab -map -map_metadata -metadata
  -movflags -loop -stream_loop -shortest -safe -g -maxrate -bufsize -vsync -fps_mode -start_number -pattern_type -update
  -segment_time -threads -v -loglevel -hide_banner -nostdin -nostats -version -of -print_format -show_format
  -show_streams -show_entries -select_streams -count_frames`);
const FFMPEG_FILTERS =
  setOf(`scale crop pad fps format setsar setdar setpts trim select thumbnail tile transpose rotate
  hflip vflip overlay hstack vstack concat split fade xfade reverse palettegen paletteuse drawtext drawbox subtitles eq
  colorkey chromakey zoompan volume volumedetect loudnorm atempo atrim asetpts afade adelay apad amix amerge asplit
  aformat aresample acrossfade highpass lowpass pan silencedetect silenceremove`);

function hasOnlyListedFilters(graph: string): boolean {
  // Quoted and escaped text can't separate two filters.
  const filters = graph.replace(/'[^']*'|\\./gs, "?").split(/[,;]/);
  return filters.every((filter) =>
    FFMPEG_FILTERS.has(
      /^\s*(?:\[[\w:]+\]\s*)*(\w+)(?:=[^[\]]*)?\s*(?:\[[\w:]+\]\s*)*$/.exec(filter)?.[1] ?? "",
    ),
  );
}

/** Filters such as ladspa load a library, and the formats that are refused here are filter graphs or scripts. */
const ffmpeg: ArgumentRule = (args) => {
  const withoutStream = (option = "") => option.split(":")[0]!;
  return args.find((arg, index) => {
    const before = withoutStream(args[index - 1]);
    if (FFMPEG_FILTER_OPTIONS.has(before)) return arg.length > 2000 || !hasOnlyListedFilters(arg);
    if (before === "-f") return !/^(?!lavfi|vapoursynth|avisynth)\w+$/i.test(arg);
    const option = withoutStream(arg);
    return isOption(arg) && !FFMPEG_OPTIONS.has(option) && !FFMPEG_FILTER_OPTIONS.has(option);
  });
};

/** These have no option that loads or starts anything. */
const anyArguments: ArgumentRule = () => undefined;

const RULES = new Map<string, ArgumentRule>([
  ["pandoc", pandoc],
  ["soffice", libreOffice],
  ["libreoffice", libreOffice],
  ["ffmpeg", ffmpeg],
  ["ffprobe", ffmpeg],
  ["qpdf", anyArguments],
  ...toolOf("pdftoppm")!.programs.map((program) => [program, anyArguments] as const),
]);

export const COMMAND_PROGRAMS = [...RULES.keys()];

/** Why a command may not be run with these arguments; null if it may, and for a script. */
export function argumentProblem(command: string, args: string[]): Message | null {
  const rule = RULES.get(command);
  // A document that is opened, and not converted, could run its own macros.
  if (rule === libreOffice && !args.includes("--convert-to") && args.join() !== "--version")
    return msg(
      "command_needs_convert",
      "Must include --convert-to, because {command} may only convert files.",
      { command },
    );
  const refused = rule?.(args);
  return refused === undefined
    ? null
    : msg(
        "command_argument_refused",
        "{argument} is not allowed, because {command} accepts only arguments that are known not to run code. Remove it, or run the command as a shell snippet.",
        { argument: JSON.stringify(refused.slice(0, 100)), command },
      );
}
