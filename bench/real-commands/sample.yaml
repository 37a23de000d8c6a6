# Offline commands from public skills' own instructions, by repository and skill, with made-up arguments.
#
#   command  as the instructions write it
#   file     the script's path in the skill, where the instructions write it differently
#   prints   a pattern that the output must match
#   writes   files that must come back, each with a pattern for its content. An image is compared with the control's.
#
# The commands were chosen before any was run. Never remove one because it fails.

anthropics/skills:
  skills/docx:
    - command: python scripts/office/unpack.py document.docx opened/
      writes: { opened/word/document.xml: "Walrus" }
    - command: python scripts/office/pack.py unpacked/ output.docx --original document.docx
      writes: { output.docx: "Walrus" }
    - command: python scripts/office/soffice.py --headless --convert-to pdf document.docx
      writes: { document.pdf: "Walrus" }
    - command: python scripts/accept_changes.py tracked.docx output.docx
      writes: { output.docx: "^(?![^]*<w:del )[^]*rose" }
    - command: python scripts/office/soffice.py --headless --convert-to docx document.doc
      writes: { document.docx: "Walrus" }
    - command: python scripts/office/validate.py document.docx
      prints: "PASSED"
    - command: python scripts/comment.py unpacked/ 0 "Narwhal too" --author "Ann Tusk"
      writes: { unpacked/word/comments.xml: "Narwhal too" }
  skills/xlsx:
    - command: python scripts/recalc.py input.xlsx
      prints: "success"
      writes: { input.xlsx: "<v>1334</v>" }
    - command: python scripts/recalc.py input.xlsx 30
      prints: "success"
      writes: { input.xlsx: "<v>1334</v>" }
  skills/pptx:
    - command: python scripts/thumbnail.py presentation.pptx overview --cols 2
      writes: { overview.jpg: "" }
    - command: python scripts/thumbnail.py presentation.pptx
      writes: { thumbnails.jpg: "" }
    - command: python scripts/office/unpack.py presentation.pptx opened/
      writes: { opened/ppt/slides/slide2.xml: "Ferry times" }
    - command: python scripts/add_slide.py deck/ slide2.xml
      writes: { deck/ppt/slides/slide3.xml: "Ferry times" }
    - command: python scripts/clean.py untidy/
      prints: 'orphan\.png'
    - command: python scripts/office/pack.py deck/ output.pptx --original presentation.pptx
      writes: { output.pptx: "Ferry times" }
    - command: python scripts/office/soffice.py --headless --convert-to pdf presentation.pptx
      writes: { presentation.pdf: "Ferry times" }
    - command: python scripts/add_slide.py deck/ slideLayout2.xml
      writes: { deck/ppt/slides/_rels/slide3.xml.rels: "slideLayout2" }
  skills/pdf:
    - command: python scripts/check_fillable_fields form.pdf
      file: scripts/check_fillable_fields.py
      prints: "has fillable"
    - command: python scripts/extract_form_field_info.py form.pdf field_info.json
      writes: { field_info.json: "FirstName" }
    - command: python scripts/fill_fillable_fields.py form.pdf field_values.json filled.pdf
      writes: { filled.pdf: "Narwhal" }
    - command: python scripts/convert_pdf_to_images.py report.pdf .
      writes: { page_1.png: "" }
    - command: python scripts/extract_form_structure.py report.pdf form_structure.json
      writes: { form_structure.json: "Walrus" }
    - command: python scripts/check_bounding_boxes.py fields.json
      prints: "SUCCESS"
    - command: python scripts/fill_pdf_form_with_annotations.py report.pdf fields.json filled.pdf
      writes: { filled.pdf: "Narwhal" }
  skills/skill-creator:
    - command: python -m scripts.aggregate_benchmark iteration-1 --skill-name tide-table
      writes: { iteration-1/benchmark.md: "tide-table" }
    - command: python -m scripts.package_skill tide-table
      writes: { tide-table.skill: "Walrus" }
    - command: python <skill-creator-path>/eval-viewer/generate_review.py iteration-1 --skill-name tide-table --static review.html
      file: eval-viewer/generate_review.py
      writes: { review.html: "Walrus" }

openai/skills:
  skills/.system/skill-creator:
    - command: scripts/init_skill.py my-skill --path skills/public
      writes: { skills/public/my-skill/SKILL.md: "name: my-skill" }
    - command: scripts/init_skill.py my-skill --path skills/public --resources scripts --examples
      writes: { skills/public/my-skill/scripts/example.py: "my-skill" }
    - command: scripts/package_skill.py tide-table ./dist
      writes: { dist/tide-table.skill: "Walrus" }
    - command: scripts/package_skill.py tide-table
      writes: { tide-table.skill: "Walrus" }

MiniMax-AI/skills:
  skills/minimax-xlsx:
    - command: python3 SKILL_DIR/scripts/xlsx_reader.py input.xlsx
      file: scripts/xlsx_reader.py
      prints: "Walrus"
    - command: python3 SKILL_DIR/scripts/xlsx_unpack.py input.xlsx /tmp/xlsx_inspect/
      file: scripts/xlsx_unpack.py
      writes: { tmp/xlsx_inspect/xl/worksheets/sheet1.xml: "SUM" }
    - command: python3 SKILL_DIR/scripts/xlsx_shift_rows.py /tmp/xlsx_work/ insert 3 1
      file: scripts/xlsx_shift_rows.py
      writes: { tmp/xlsx_work/xl/worksheets/sheet1.xml: "B2:B4" }
    - command: python3 SKILL_DIR/scripts/xlsx_pack.py /tmp/xlsx_work/ output.xlsx
      file: scripts/xlsx_pack.py
      writes: { output.xlsx: "Walrus" }
    - command: python3 SKILL_DIR/scripts/formula_check.py input.xlsx --json
      file: scripts/formula_check.py
      prints: '"formula_count": ?1'
    - command: python3 SKILL_DIR/scripts/libreoffice_recalc.py input.xlsx /tmp/recalc.xlsx
      file: scripts/libreoffice_recalc.py
      writes: { tmp/recalc.xlsx: "<v>1334</v>" }
  skills/minimax-pdf:
    - command: python3 scripts/fill_inspect.py --input form.pdf
      prints: "FirstName"
    - command: 'python3 scripts/fill_write.py --input form.pdf --out filled.pdf --values ''{"FirstName": "Narwhal"}'''
      writes: { filled.pdf: "Narwhal" }
  skills/minimax-docx:
    - command: scripts/docx_preview.sh document.docx
      prints: "Walrus numbers rose"
  skills/gif-sticker-maker:
    - command: python3 scripts/convert_mp4_to_gif.py wave.mp4
      writes: { wave.gif: "" }

K-Dense-AI/claude-scientific-skills:
  scientific-skills/matplotlib:
    - command: python scripts/plot_template.py
      writes: { plot.png: "" }
  scientific-skills/scikit-learn:
    - command: python scripts/clustering_analysis.py
      writes: { clustering_results.png: "" }
  scientific-skills/exploratory-data-analysis:
    - command: python scripts/eda_analyzer.py data.csv output.md
      writes: { output.md: "weight" }
  scientific-skills/citation-management:
    - command: python scripts/format_bibtex.py references.bib --output formatted.bib
      writes: { formatted.bib: "Walrus counts" }
  scientific-skills/venue-templates:
    - command: python scripts/customize_template.py --template assets/journals/nature_article.tex --title "Walrus counts" --authors "Ann Tusk" --output paper.tex
      writes: { paper.tex: "Walrus counts" }
    - command: python scripts/query_template.py --venue "Nature" --type "article"
      prints: "nature_article"
  scientific-skills/literature-review:
    - command: python search_databases.py combined_results.json --deduplicate --format markdown --output results.md
      file: scripts/search_databases.py
      writes: { results.md: "Walrus counts" }
  scientific-skills/scientific-slides:
    - command: python scripts/slides_to_pdf.py slides/1.png slides/2.png -o slides.pdf
      writes: { slides.pdf: "/Count 2" }
    - command: python scripts/pdf_to_images.py report.pdf review/slide --dpi 150
      writes: { review/slide-001.jpg: "" }
  scientific-skills/get-available-resources:
    - command: python scripts/detect_resources.py
      writes: { .claude_resources.json: '"logical_cores": \d' }
  scientific-skills/scholar-evaluation:
    - command: python scripts/calculate_scores.py --scores scores.json --output report.txt
      writes: { report.txt: "methodology" }

alirezarezvani/claude-skills:
  project-management/skills/senior-pm:
    - command: python3 scripts/project_health_dashboard.py assets/sample_project_data.json
      prints: "PORTFOLIO"
  marketing-skill/skills/social-media-analyzer:
    - command: python scripts/calculate_metrics.py assets/sample_input.json
      prints: "engagement"
  business-growth/skills/revenue-operations:
    - command: python scripts/pipeline_analyzer.py --input assets/sample_pipeline_data.json --format text
      prints: "Coverage"
  engineering/terraform-patterns/skills/terraform-patterns:
    - command: python3 scripts/tf_module_analyzer.py ./terraform
      prints: "aws"
  engineering/docker-development/skills/docker-development:
    - command: python3 scripts/dockerfile_analyzer.py Dockerfile
      prints: "python:latest"
  engineering/data-quality-auditor/skills/data-quality-auditor:
    - command: python3 scripts/data_profiler.py --file data.csv
      prints: "weight"
  engineering/skills/mcp-server-builder:
    - command: python3 scripts/openapi_to_mcp.py --input openapi.json --server-name ferry --language python --output-dir ./out
      writes: { out/server.py: "list_walrus" }
  engineering/skills/tc-tracker:
    - command: python3 scripts/tc_init.py --project "Walrus" --root .
      writes: { docs/TC/tc_config.json: "Walrus" }
  engineering-team/skills/senior-architect:
    - command: python scripts/architecture_diagram_generator.py ./my-project --format mermaid
      prints: "graph"
  engineering-team/skills/senior-frontend:
    - command: python scripts/frontend_scaffolder.py my-app --template nextjs
      writes: { my-app/package.json: "my-app" }
  engineering-team/skills/tdd-guide:
    - command: python scripts/test_generator.py --input math_utils.py --framework pytest
      prints: "add_walrus"
  engineering-team/skills/epic-design:
    - command: node scripts/validate-layers.js index.html
      prints: 'index\.html'
  product-team/skills/ui-design-system:
    - command: python scripts/design_token_generator.py "#0066CC" modern json
      prints: "#0066CC"
  c-level-advisor/skills/decision-logger:
    - command: python scripts/decision_tracker.py --demo
      prints: "DECISION"

nextlevelbuilder/ui-ux-pro-max-skill:
  .claude/skills/ui-ux-pro-max:
    - command: python3 .claude/skills/ui-ux-pro-max/scripts/search.py "animation accessibility" --domain ux
      file: scripts/search.py
      prints: "Result 1"
    - command: python3 .claude/skills/ui-ux-pro-max/scripts/search.py "harbour ferry" --design-system --persist -p "Walrus"
      file: scripts/search.py
      writes: { design-system/walrus/MASTER.md: "Walrus" }

obra/superpowers:
  skills/subagent-driven-development:
    - command: scripts/task-brief plan.md 2 brief.md
      writes: { brief.md: "Count the walrus" }
