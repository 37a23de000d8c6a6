# Commands from the same repositories that start a document tool or an installed module. The fields are sample.yaml's.
#
# These were chosen after the rules for such commands were written, so none is held out.

anthropics/skills:
  skills/docx:
    - command: pandoc --track-changes=all tracked.docx -o output.md
      writes: { output.md: "insertion" }
    - command: pdftoppm -jpeg -r 150 report.pdf page
      writes: { page-1.jpg: "" }
  skills/pptx:
    - command: python -m markitdown presentation.pptx
      prints: "Ferry times"
    - command: pdftoppm -jpeg -r 150 -f 1 -l 1 report.pdf slide-fixed
      writes: { slide-fixed-1.jpg: "" }
  skills/pdf:
    - command: pdftotext -layout report.pdf output.txt
      writes: { output.txt: "Walrus" }
    - command: qpdf --empty --pages report.pdf form.pdf -- merged.pdf
      writes: { merged.pdf: "Walrus" }
    - command: qpdf report.pdf output.pdf --rotate=+90:1
      writes: { output.pdf: "/Rotate 90" }
    - command: pdfimages -list report.pdf
      prints: "page +num"
    - command: magick slides/1.png -crop 300x80+10+10 +repage crop.png
      writes: { crop.png: "" }

MiniMax-AI/skills:
  skills/pptx-generator:
    - command: python -m markitdown presentation.pptx
      prints: "Ferry times"

K-Dense-AI/claude-scientific-skills:
  scientific-skills/markitdown:
    - command: markitdown presentation.pptx -o output.md
      writes: { output.md: "Ferry times" }
  scientific-skills/latex-posters:
    - command: pdfinfo report.pdf
      prints: "Page size"

alirezarezvani/claude-skills:
  business-growth/skills/contract-and-proposal-writer:
    - command: pandoc plan.md -o contract.docx --number-sections
      writes: { contract.docx: "Count the walrus" }
