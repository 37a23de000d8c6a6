// The only Python packages that are installed without being declared. A name belongs here if it is well known, has
// wheels, and is the one package that people mean by its import. Packages of several gigabytes, such as torch, don't.

/** Packages that are imported by their own name, with underscores for hyphens. */
const SAME_NAME = `aiofiles aiohttp aiosqlite akshare alembic altair anndata anthropic anyio appdirs arrow arviz astropy
  attrs babel backoff bcrypt bibtexparser bioservices black bleach bokeh boto3 botocore brotli cachetools cairosvg cattrs
  cerberus certifi cffi chardet charset_normalizer chevron click cloudpickle cobra cohere colorama colorlog contextily
  coverage croniter cryptography cssselect cssutils cycler dask datamol dateparser deepdiff defusedxml diskcache distro
  django docutils docx2txt docxcompose docxtpl duckdb ebooklib ecdsa elasticsearch email_validator emoji ezdxf
  faker fastapi fastavro fastjsonschema fastmcp fastparquet feedparser filelock filetype fiona flask folium fsspec ftfy
  genson geojson geopandas geopy gget graphviz groq gspread gtts gymnasium h5py holidays html2text html5lib httpcore
  httplib2 httpx huggingface_hub humanize hypothesis icalendar idna igraph ijson imagehash imageio imageio_ffmpeg
  img2pdf inflect isodate itsdangerous jinja2 jmespath joblib json5 json_repair jsonlines jsonpatch jsonpath_ng
  jsonpointer jsonref jsonschema kaleido librosa lifelines lightgbm litellm loguru lxml lz4 mako mammoth markdown
  markdown2 markdownify markupsafe marshmallow matplotlib mcp mistune more_itertools moviepy mplfinance mpmath msal
  msgpack msgspec mutagen natsort nbclient nbconvert nbformat networkx nh3 nibabel nltk notion_client numba numexpr
  numpy numpy_financial oauthlib olefile ollama onnx onnxruntime openai openpyxl optuna orjson packaging pandas
  paramiko parsel pathspec pathvalidate patsy pdf2docx pdf2image pdfkit pdfplumber pendulum phonenumbers piexif pikepdf
  pillow_heif pingouin pint platformdirs playwright plotly plotnine polars prettytable prometheus_client prompt_toolkit
  psutil pulp pyarrow pycountry pydantic pydantic_settings pydicom pydot pydub pyfiglet pygments pymatgen pymongo pymoo
  pymupdf pymupdf4llm pymysql pyotp pypandoc pyparsing pypdf pypdfium2 pypinyin pyproj pysam pytesseract pytest pytz
  pyvis pyxlsb pyzotero qrcode questionary rank_bm25 rapidfuzz rasterio rdflib rdkit redis referencing regex reportlab
  requests requests_oauthlib requests_toolbelt rich rispy scanpy schedule schema schemdraw scipy seaborn segno selenium
  semver sentencepiece setuptools shap shapely simplejson simpy six slack_sdk sortedcontainers soundfile soupsieve
  sqlalchemy sqlglot sqlparse squarify starlette statsmodels stripe striprtf structlog svglib svgwrite sympy tabulate
  tenacity termcolor textblob textstat thefuzz tifffile tiktoken tinycss2 tldextract tokenizers toml tomli tomli_w
  tomlkit toolz tqdm trafilatura trimesh twilio typer typing_extensions tzdata tzlocal ujson unidecode urllib3 uvicorn
  validators wand watchdog wcwidth weasyprint webcolors websockets werkzeug wordcloud wrapt xarray xlrd xlsxwriter xlwt
  xmlschema xmltodict xxhash yarl yfinance youtube_transcript_api yt_dlp zarr zstandard`;

const OTHER_NAME = {
  Bio: "biopython",
  Crypto: "pycryptodome",
  Cryptodome: "pycryptodomex",
  IPython: "ipython",
  Levenshtein: "levenshtein",
  OpenSSL: "pyopenssl",
  PIL: "pillow",
  PyPDF2: "pypdf2",
  SimpleITK: "simpleitk",
  adjustText: "adjusttext",
  argon2: "argon2-cffi",
  attr: "attrs",
  "azure.core": "azure-core",
  "azure.identity": "azure-identity",
  "azure.storage.blob": "azure-storage-blob",
  barcode: "python-barcode",
  bs4: "beautifulsoup4",
  // The build with windows needs libraries that a server doesn't have.
  cv2: "opencv-python-headless",
  dateutil: "python-dateutil",
  dns: "dnspython",
  docx: "python-docx",
  dotenv: "python-dotenv",
  ffmpeg: "ffmpeg-python",
  fitz: "pymupdf",
  fontTools: "fonttools",
  fpdf: "fpdf2",
  frontmatter: "python-frontmatter",
  git: "gitpython",
  github: "pygithub",
  gitlab: "python-gitlab",
  "google.auth": "google-auth",
  "google.cloud.bigquery": "google-cloud-bigquery",
  "google.cloud.storage": "google-cloud-storage",
  "google.genai": "google-genai",
  "google.generativeai": "google-generativeai",
  "google.oauth2": "google-auth",
  "google.protobuf": "protobuf",
  google_auth_oauthlib: "google-auth-oauthlib",
  googleapiclient: "google-api-python-client",
  grpc: "grpcio",
  hcl2: "python-hcl2",
  imblearn: "imbalanced-learn",
  jose: "python-jose",
  jwt: "pyjwt",
  magic: "python-magic",
  markdown_it: "markdown-it-py",
  markitdown: "markitdown[docx,pdf,pptx,xlsx]",
  mpl_toolkits: "matplotlib",
  "mysql.connector": "mysql-connector-python",
  nacl: "pynacl",
  netCDF4: "netcdf4",
  pdfminer: "pdfminer.six",
  pptx: "python-pptx",
  psycopg: "psycopg[binary]",
  psycopg2: "psycopg2-binary",
  pywt: "pywavelets",
  readability: "readability-lxml",
  "ruamel.yaml": "ruamel.yaml",
  serial: "pyserial",
  shapefile: "pyshp",
  skbio: "scikit-bio",
  skimage: "scikit-image",
  sklearn: "scikit-learn",
  sksurv: "scikit-survival",
  slugify: "python-slugify",
  umap: "umap-learn",
  websocket: "websocket-client",
  yaml: "pyyaml",
};

/** The requirement for each module. */
export const PYTHON_TABLE: ReadonlyMap<string, string> = new Map([
  ...SAME_NAME.split(/\s+/).map((name) => [name, name.replaceAll("_", "-")] as const),
  ...Object.entries(OTHER_NAME),
]);

/** What a package loads at run time without depending on it. With a pattern, only for code that matches. */
export const PYTHON_COMPANIONS: [module: string, companion: string, when?: RegExp][] = [
  ["pandas", "openpyxl"],
  ["pandas", "xlrd", /read_excel|ExcelFile/],
  ["pandas", "xlsxwriter", /xlsxwriter/],
  ["pandas", "tabulate", /to_markdown/],
  ["pandas", "pyarrow", /_parquet|_feather|pyarrow/],
  ["pandas", "lxml", /read_html|(read|to)_xml/],
  ["pandas", "jinja2", /\.style\b|to_latex/],
  ["pandas", "matplotlib", /\.(plot|hist|boxplot)\b/],
  ["pandas", "scipy", /spearman|kendall|\.interpolate\(/],
  ["polars", "fastexcel", /read_excel/],
  ["polars", "xlsxwriter", /write_excel/],
  ["openpyxl", "pillow", /drawing\.image/],
  ["bs4", "lxml", /["'](lxml|xml|lxml-xml)["']/],
  ["bs4", "html5lib", /html5lib/],
  ["lxml", "cssselect", /cssselect/],
  ["markdown", "pygments", /codehilite/],
  ["pypdf", "cryptography", /[ed][ne]crypt|password/],
  ["pypdf", "pillow", /\.images\b/],
  ["PyPDF2", "pycryptodome", /[ed][ne]crypt|password/],
  ["qrcode", "pillow"],
  ["barcode", "pillow", /ImageWriter/],
  ["imageio", "imageio-ffmpeg", /mp4|ffmpeg/],
  ["plotly", "kaleido", /(write|to)_image/],
  ["plotly", "pandas", /plotly\.express/],
  ["networkx", "numpy"],
  ["networkx", "scipy", /pagerank|_layout|scipy/],
  ["networkx", "matplotlib", /\.draw/],
  ["seaborn", "scipy", /clustermap|kde/],
  ["xarray", "netcdf4", /open_(mf)?dataset|to_netcdf/],
  ["pydantic", "email-validator", /EmailStr/],
  ["jwt", "cryptography", /[REP]S(256|384|512)/],
  ["httpx", "h2", /http2/],
  ["pydub", 'audioop-lts; python_version >= "3.13"'],
];
