// Where distributions keep fonts, and the data and settings of well-known programs. None holds a user's data or a secret.

export const FONT_PATHS =
  process.platform === "darwin"
    ? ["/Library/Fonts", "/opt/homebrew/etc/fonts", "/usr/local/etc/fonts"]
    : [
        "/usr/share/fonts",
        "/usr/local/share/fonts",
        "/etc/fonts",
        // Without this, programs still run, but silently choose other fonts.
        "/usr/share/fontconfig",
        "/var/cache/fontconfig",
        "/usr/lib/fontconfig/cache",
      ];

export const TOOL_PATHS = [
  "/usr/lib/libreoffice",
  "/usr/share/libreoffice",
  "/etc/libreoffice",
  "/var/lib/libreoffice",
  "/var/spool/libreoffice",
  "/usr/share/liblangtag",
  "/usr/share/libexttextcat",
  "/usr/share/libnumbertext",
  "/usr/share/hunspell",
  "/usr/share/hyphen",
  "/usr/share/pandoc",
  "/usr/share/poppler",
  "/etc/ImageMagick-6",
  "/etc/ImageMagick-7",
  "/usr/share/ImageMagick-6",
  "/usr/share/ImageMagick-7",
  "/usr/share/ghostscript",
  "/var/lib/ghostscript",
  "/usr/share/color",
  "/usr/share/ffmpeg",
];
