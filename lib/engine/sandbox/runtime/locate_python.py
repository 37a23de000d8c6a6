"""Prints where this Python and the libraries that it loads really are, so that the jail grants no more."""

import contextlib
import importlib
import json
import os
import sys

if sys.version_info < (3, 9):  # noqa: UP036
    sys.exit("Python 3.9 or newer is needed")

for module in ["bz2", "ctypes", "decimal", "hashlib", "lzma", "pyexpat", "sqlite3", "ssl", "uuid", "zlib"]:
    with contextlib.suppress(ImportError):
        importlib.import_module(module)

if sys.platform == "linux":
    with open("/proc/self/maps") as maps:
        libraries = {line.split(None, 5)[-1].strip() for line in maps if ".so" in line}
else:
    # macOS keeps a Python and its libraries together, in a framework.
    libraries = {os.path.realpath(sys.base_prefix)}

# The first entry of the path is this script's own folder, unless Python is isolated.
standard_library = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
program = os.path.realpath(sys.executable)
version = ".".join(map(str, sys.version_info[:3]))
# Python 3.9 has no list of them.
modules = getattr(sys, "stdlib_module_names", None) or [
    name.split(".")[0] for folder in standard_library if os.path.isdir(folder) for name in os.listdir(folder)
]
found = {"program": program, "version": version, "readable": [*standard_library, *libraries]}
print(json.dumps({**found, "standardModules": sorted(modules)}))
