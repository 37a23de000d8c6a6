"""`make_inputs.py FOLDER` writes the made-up files that the sample's commands read."""

from __future__ import annotations

import importlib
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import Any

# Only the machine that runs this benchmark has these packages, so they are hidden from the type checker.
docx, openpyxl, pptx, canvas, image = (
    importlib.import_module(name)
    for name in ("docx", "openpyxl", "pptx", "reportlab.pdfgen.canvas", "PIL.Image")
)

PROSE = "Walrus numbers rose in the spring. The harbour stayed open, and the ferry ran on time."
SKILL = "---\nname: tide-table\ndescription: Lists the tides of a harbour. Use when planning a trip.\n---\n\n# Tides\n"
PAGE = """<!doctype html><html lang="en"><style>@media (prefers-reduced-motion: reduce) {}</style>
<body><a href="#main" class="skip-link">Skip</a><main id="main"><section class="scene"><h1>Walrus</h1>
<div data-depth="0" aria-hidden="true"></div><div data-depth="1"></div><div data-depth="2"></div>
</section></main><script src="gsap.min.js"></script></body></html>"""
BOXES = {
    "pages": [{"page_number": 1, "pdf_width": 612, "pdf_height": 792}],
    "form_fields": [
        {
            "page_number": 1,
            "description": "The name",
            "field_label": "Name",
            "label_bounding_box": [70, 200, 120, 220],
            "entry_bounding_box": [130, 200, 330, 220],
            "entry_text": {"text": "Narwhal", "font_size": 10},
        }
    ],
}
GRADING = {
    "expectations": [{"text": "Names the walrus", "passed": True, "evidence": "It does"}],
    "summary": {"passed": 1, "failed": 0, "total": 1, "pass_rate": 1.0},
}
TEXTS: dict[str, Any] = {
    "fields.json": BOXES,
    "field_values.json": [{"field_id": "FirstName", "description": "Name", "page": 1, "value": "Narwhal"}],
    "tide-table/SKILL.md": SKILL,
    "tide-table/references/ports.md": PROSE,
    "iteration-1/eval-1/eval_metadata.json": {"eval_id": 1, "prompt": "Count the walrus"},
    "iteration-1/eval-1/with_skill/run-1/grading.json": GRADING,
    "iteration-1/eval-1/with_skill/run-1/outputs/answer.txt": PROSE,
    "iteration-1/eval-1/without_skill/run-1/grading.json": GRADING,
    "review.md": f"# Harbour review\n\n{PROSE}\n",
    "plan.md": "# Plan\n\n## Task 1\n\nPaint the ferry.\n\n## Task 2\n\nCount the walrus.\n",
    "data.csv": "animal,weight,age\n" + "".join(f"walrus {n},{900 + n * 7},{n % 9}\n" for n in range(40)),
    "references.bib": "@article{tusk2020,\nauthor={Tusk, Ann},\ntitle={Walrus counts},\njournal={Tides},\nyear={2020}\n}\n",
    "combined_results.json": [{"title": "Walrus counts", "authors": "Tusk", "year": "2020", "doi": "10.1/a"}] * 2,
    "scores.json": {"problem_formulation": 4, "literature_review": 3, "methodology": 5, "writing": 4},
    "Dockerfile": 'FROM python:latest\nADD . /app\nRUN pip install flask\nCMD ["python", "/app/a.py"]\n',
    "terraform/main.tf": 'resource "aws_s3_bucket" "walrus" {\n  bucket = var.name\n}\n',
    "terraform/variables.tf": 'variable "name" {\n  type = string\n}\n',
    "my-project/package.json": {"name": "ferry", "dependencies": {"react": "18.2.0"}},
    "my-project/src/walrus/count.py": "import json\n\n\ndef count():\n    return json.loads('1')\n",
    "my-project/src/ferry/index.js": "import React from 'react';\nexport const ferry = React;\n",
    "math_utils.py": "def add_walrus(a, b):\n    return a + b\n",
    "index.html": PAGE,
    "openapi.json": {
        "openapi": "3.0.0",
        "info": {"title": "Ferry", "version": "1"},
        "paths": {"/walrus": {"get": {"operationId": "list_walrus", "summary": "List", "responses": {}}}},
    },
}


def make_documents() -> None:
    document = docx.Document()
    document.add_heading("Harbour report", 1)
    document.add_paragraph(PROSE)
    # python-docx's template leaves out this attribute, which the format's schema requires.
    zoom = document.settings.element[0]
    zoom.set(zoom.tag.replace("zoom", "percent"), "100")
    document.save("document.docx")
    convert("document.docx", "doc")
    zipfile.ZipFile("document.docx").extractall("unpacked")
    changes = 'Walrus numbers [fell]{.deletion author="Ann"}[rose]{.insertion author="Ann"}.'
    subprocess.run(["pandoc", "-o", "tracked.docx"], input=changes.encode(), check=True)

    slides = pptx.Presentation()
    for title in ("Walrus numbers", "Ferry times"):
        slide = slides.slides.add_slide(slides.slide_layouts[1])
        slide.shapes.title.text = title
        slide.placeholders[1].text = PROSE
    slides.save("presentation.pptx")
    zipfile.ZipFile("presentation.pptx").extractall("deck")
    zipfile.ZipFile("presentation.pptx").extractall("untidy")
    Path("untidy/ppt/media").mkdir()
    image.new("RGB", (8, 8)).save("untidy/ppt/media/orphan.png")

    book = openpyxl.Workbook()
    book.active.title = "Sheet1"
    for row in (["Animal", "Weight"], ["Walrus", 1200], ["Seal", 134], ["Total", "=SUM(B2:B3)"]):
        book.active.append(row)
    book.save("saved.xlsx")
    # Excel names a sheet by a relative path, and openpyxl by an absolute one, which some scripts can't follow.
    with zipfile.ZipFile("saved.xlsx") as saved, zipfile.ZipFile("input.xlsx", "w") as fixed:
        for name in saved.namelist():
            fixed.writestr(name, saved.read(name).replace(b'Target="/xl/', b'Target="'))
    zipfile.ZipFile("input.xlsx").extractall("tmp/xlsx_work")


def convert(file: str, extension: str) -> None:
    profile = f"-env:UserInstallation={Path('.office').resolve().as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", extension, file]
    subprocess.run(command, check=True, capture_output=True)


def make_pdfs() -> None:
    for name in ("report.pdf", "form.pdf"):
        page = canvas.Canvas(name, pagesize=(612, 792))
        # Helvetica is not embedded, so the text is drawn only where the machine's fonts can be read.
        page.drawString(72, 700, PROSE)
        if name == "form.pdf":
            page.acroForm.textfield(name="FirstName", x=130, y=570, width=200, height=20)
        page.save()


def make_media() -> None:
    Path("slides").mkdir()
    for number, colour in enumerate(("navy", "teal"), 1):
        image.new("RGB", (320, 180), colour).save(f"slides/{number}.png")
    source = ["-f", "lavfi", "-i", "testsrc=duration=1:size=160x160:rate=10"]
    subprocess.run(["ffmpeg", "-v", "error", *source, "-pix_fmt", "yuv420p", "wave.mp4"], check=True)


os.chdir(sys.argv[1])
for file, content in TEXTS.items():
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    Path(file).write_text(content if isinstance(content, str) else json.dumps(content))
make_documents()
make_pdfs()
make_media()
