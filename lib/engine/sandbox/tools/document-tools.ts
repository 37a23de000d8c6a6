import { type Message, msg } from "@/lib/platform/messages/message";

export interface DocumentTool {
  name: string;
  programs: string[];
  /** The Debian and Ubuntu packages that provide it. */
  packages: string;
  /** A shell script that succeeds only if the tool does a small real job. */
  test: string;
}

const ONE_PAGE_PDF =
  "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n" +
  "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]>>endobj\ntrailer<</Root 1 0 R>>";

export const DOCUMENT_TOOLS: DocumentTool[] = [
  {
    name: "LibreOffice",
    programs: ["soffice", "libreoffice", "lowriter", "localc", "loimpress"],
    packages: "libreoffice-writer libreoffice-calc libreoffice-impress",
    // Writer and Calc are installed separately.
    test: `echo 1 | tee a.txt >a.csv
      for file in a.txt a.csv; do soffice --headless --convert-to pdf $file; test -s a.pdf && exit; done`,
  },
  { name: "pandoc", programs: ["pandoc"], packages: "pandoc", test: "echo a | pandoc --output a.docx" },
  {
    name: "poppler",
    // oxfmt-ignore
    programs: [
      "pdftoppm", "pdftotext", "pdftocairo", "pdftohtml", "pdfimages", "pdfinfo", "pdffonts", "pdfunite", "pdfseparate",
    ],
    packages: "poppler-utils poppler-data",
    test: `echo '${ONE_PAGE_PDF}' >a.pdf; pdftoppm -png a.pdf a`,
  },
  {
    name: "ImageMagick",
    programs: ["convert", "magick", "identify", "mogrify", "montage", "composite"],
    // Its default font is in the second package.
    packages: "imagemagick fonts-urw-base35",
    test: '"$(command -v magick || echo convert)" -size 9x9 xc:red a.png && test -s a.png',
  },
  {
    name: "ffmpeg",
    programs: ["ffmpeg", "ffprobe"],
    packages: "ffmpeg",
    test: "ffmpeg -loglevel error -f lavfi -i sine=duration=0.1 a.wav",
  },
  { name: "qpdf", programs: ["qpdf"], packages: "qpdf", test: "qpdf --empty a.pdf" },
];

/** These names of ImageMagick's may just as well mean something else. */
export const ORDINARY_WORDS = new Set(["convert", "identify", "montage", "composite"]);

export function toolOf(program: string): DocumentTool | undefined {
  return DOCUMENT_TOOLS.find(({ programs }) => programs.includes(program));
}

export function howToInstall(packages: string): Message {
  return msg(
    "program_remedy_apt",
    'On Debian or Ubuntu, an admin can run "apt-get install {packages}" and restart Skillyard.',
    { packages },
  );
}

const HOW_TO_ADD = msg(
  "program_remedy_add",
  "An admin can install it, or add it with SKILLYARD_PROGRAMS and SKILLYARD_READABLE_PATHS, and restart Skillyard.",
);

/** Says that a program is unavailable, and how to get it. */
export function describeMissingProgram(program: string): Message {
  const tool = toolOf(program);
  const remedy = tool ? howToInstall(tool.packages) : HOW_TO_ADD;
  return msg(
    "program_missing",
    "The program {program} is not installed, or can't run in the sandbox. {remedy}",
    { program, remedy },
  );
}
