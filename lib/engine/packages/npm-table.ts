// The only npm packages that are installed without being declared. Each is well known, and works without its install
// scripts.

export const NPM_TABLE: ReadonlySet<string> = new Set(
  `@anthropic-ai/sdk @aws-sdk/client-s3 @babel/core @babel/generator @babel/parser @babel/traverse @babel/types
  @google/genai @google/generative-ai @iarna/toml @modelcontextprotocol/sdk @mozilla/readability @napi-rs/canvas
  @notionhq/client @octokit/rest @pdf-lib/fontkit @resvg/resvg-js @slack/web-api @xmldom/xmldom acorn acorn-walk adm-zip
  ajv ajv-formats archiver autocorrect-node axios big.js bignumber.js boxen chalk chart.js cheerio chroma-js cli-table3
  commander cron-parser cross-spawn css-tree csv csv-parse csv-parser csv-stringify culori d3 date-fns dayjs debug
  decimal.js deepmerge diff docx docxtemplater dompurify dotenv echarts ejs esbuild exceljs execa express fast-csv
  fast-glob fast-xml-parser fflate figlet file-type form-data front-matter fs-extra fuse.js glob globby got graphql
  gray-matter handlebars he highlight.js html-to-text htmlparser2 iconv-lite ignore image-size ini jimp joi jose js-yaml
  jsdom json5 jsonc-parser jsonpath-plus jsonwebtoken jszip juice katex kleur linkedom liquidjs lodash lodash-es luxon
  mammoth markdown-it marked mathjs micromatch mime mime-types minimatch minimist mkdirp moment moment-timezone ms
  mustache nanoid node-fetch node-html-parser nodemailer nunjucks openai ora p-limit p-queue papaparse parse5 pdf-lib
  pdf-parse pdfjs-dist pdfkit pdfmake picocolors picomatch pixelmatch pizzip playwright playwright-core pngjs postcss
  pptxgenjs prettier puppeteer-core qrcode qs ramda react react-dom react-icons reading-time rehype remark
  remark-frontmatter remark-gfm remark-parse remark-stringify rimraf rss-parser sanitize-html semver sharp simple-git
  slugify smol-toml strip-ansi stripe svgo tar tinycolor2 toml ts-morph turndown typescript underscore undici unified
  unist-util-visit unzipper uuid validator ws xlsx xml-js xml2js xmlbuilder2 yaml yargs yauzl zod`.split(
    /\s+/,
  ),
);

/** What a package loads at run time without depending on it. */
export const NPM_COMPANIONS: [name: string, companion: string][] = [
  ["ajv-formats", "ajv"],
  ["docxtemplater", "pizzip"],
  ["react-icons", "react"],
];
