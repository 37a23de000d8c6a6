import { expect, test } from "vitest";

import { argumentProblem } from "./command-rules";
import { findCommands } from "./commands";

const find = (text: string, scripts: string[] = [], maySpawn = true) =>
  findCommands([{ path: "SKILL.md", bytes: Buffer.from(text) }], scripts, maySpawn);

test("a command counts if the instructions run it, and it can't run a caller's code", () => {
  const text = `Read it with \`python -m markitdown deck.pptx\`.
pandoc is useful too, and so is \`qpdf\`.
    $ pdftoppm \\
      -png a.pdf a | pdftotext a.pdf -
ffmpeg -version
python -m pip install a.whl
python -m timeit -s x
python -m pytest a.py
magick a.png b.png`;
  expect(find(text)).toEqual(["markitdown", "pdftoppm", "pdftotext"]);
  expect(find(text, ["markitdown.py"])).toEqual(["pdftoppm", "pdftotext"]);
  expect(find(text, [], false)).toEqual(["markitdown"]);
});

const problemOf = (line: string) => argumentProblem(line.split(" ")[0]!, line.split(" ").slice(1));

test.each([
  "pandoc --track-changes=all a.docx -t gfm-raw_html --from=docx -o a.md",
  "soffice --headless --convert-to pdf:writer_pdf_Export --outdir /tmp/out a.docx",
  "ffmpeg -y -i a.mp4 -c:v gif -vf fps=10,scale='min(480,iw)':-1,split[a][b];[a]palettegen[p];[b][p]paletteuse a.gif",
  "ffprobe -v error -show_format -of json a.mp4",
  "qpdf --empty --pages a.pdf b.pdf -- c.pdf",
  "scripts/a.py --filter x",
])("allows %s", (line) => expect(problemOf(line)).toBeNull());

test.each([
  ["pandoc a.md --lua-filter=f", "--lua-filter=f"],
  ["pandoc a.md --lua f", "--lua"],
  ["pandoc a.md -sFf", "-sFf"],
  ["pandoc a.md -d options.yaml", "-d"],
  ["pandoc a.md -t writer.lua+smart", "writer.lua+smart"],
  ["pandoc a.md --from=reader.lua+smart", "--from=reader.lua+smart"],
  ["pandoc a.md --output=a.PDF", "--output=a.PDF"],
  ["pandoc a.md -t pdf", "pdf"],
  ["soffice --headless --convert-to pdf a.odt macro:///Standard.A.B", "macro:///Standard.A.B"],
  ["soffice --headless --convert-to pdf -env:UserInstallation=p a.odt", "-env:UserInstallation=p"],
  ["soffice --headless --convert-to pdf --outdir ../home a.odt", "../home"],

  ["ffmpeg -i a.wav -filter:a volume=1,lad'spa'=f=./a.so b.wav", "volume=1,lad'spa'=f=./a.so"],
  ["ffmpeg -i a.wav -filter_script graph b.wav", "-filter_script"],
  ["ffprobe -f lavfi graph", "lavfi"],
  ["soffice --headless a.odt --convert-to pdf b.odt", "a.odt"],
])("refuses %s", (line, refused) => expect(problemOf(line)?.params?.argument).toBe(`"${refused}"`));

test("LibreOffice may only convert", () => {
  expect(problemOf("soffice --headless a.odt")?.key).toBe("command_needs_convert");
});
