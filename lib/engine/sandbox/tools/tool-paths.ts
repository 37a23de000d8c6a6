// Where distributions keep fonts, and the data and settings of well-known programs. None holds a user's data or a secret.

const IS_MACOS = process.platform === "darwin";

export const FONT_FOLDERS = IS_MACOS
  ? ["/Library/Fonts", "/System/Library/Fonts"]
  : ["/usr/share/fonts", "/usr/local/share/fonts"];

export const FONT_PATHS = [
  ...FONT_FOLDERS,
  ...(IS_MACOS
    ? ["/opt/homebrew/etc/fonts", "/usr/local/etc/fonts"]
    : // Without /usr/share/fontconfig, programs still run, but silently choose other fonts.
      ["/etc/fonts", "/usr/share/fontconfig", "/var/cache/fontconfig", "/usr/lib/fontconfig/cache"]),
];

/** joblib, and so scikit-learn, fails if one of these exists and can't be read. Each holds only a number or two. */
export const CPU_QUOTA_FILES = ["cpu.max", "cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"].map(
  (name) => `/sys/fs/cgroup/${name}`,
);

/** For a run that may start programs. */
// oxfmt-ignore
export const TOOL_PATHS = [
  // LibreOffice, with its data on languages
  "/usr/lib/libreoffice", "/usr/share/libreoffice", "/etc/libreoffice", "/var/spool/libreoffice",
  "/usr/share/liblangtag", "/usr/share/libexttextcat", "/usr/share/libnumbertext", "/usr/share/libthai",
  "/usr/share/hunspell", "/usr/share/hyphen",
  // pandoc, poppler, ffmpeg and Tesseract
  "/usr/share/pandoc", "/usr/share/poppler", "/usr/share/ffmpeg", "/usr/share/tesseract-ocr", "/usr/share/tesseract",
  // ImageMagick, whose policy.xml then holds in the jail too, and Ghostscript
  "/etc/ImageMagick-6", "/etc/ImageMagick-7", "/usr/share/ImageMagick-6", "/usr/share/ImageMagick-7",
  "/usr/share/ghostscript", "/var/lib/ghostscript", "/usr/share/color", "/etc/papersize",
  // What shell scripts often call: file, git, and Perl programs such as shasum and exiftool
  "/usr/lib/file", "/usr/share/misc/magic.mgc", "/etc/magic", "/usr/lib/git-core", "/usr/libexec/git-core",
  "/usr/share/git-core", "/usr/share/perl", "/usr/share/perl5", "/usr/libexec/coreutils",
  "/dev/zero", "/dev/random",
];

/** Where a document tool lies if it didn't come from the distribution. Other programs there stay closed. */
export const LOCAL_PROGRAM_FOLDERS = ["/usr/local/bin", ...(IS_MACOS ? ["/opt/homebrew/bin"] : [])];
