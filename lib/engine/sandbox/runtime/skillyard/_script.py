"""Runs a script as `python FILE` would or, if it imports relatively, as `python -m MODULE` would."""

from __future__ import annotations

import os
import re
import sys

RELATIVE_IMPORT = rb"(?m)^[ \t]*from \."


def find_import_root(path: str, folder: str) -> str:
    """The folder above the script's outermost package, such as src/."""
    root = os.path.dirname(path)
    while root != folder and os.path.exists(os.path.join(root, "__init__.py")):
        root = os.path.dirname(root)
    return root


def run_script(path: str, folder: str, args: list[str]) -> None:
    import runpy

    sys.argv = [path, *args]
    if (root := find_import_root(path, folder)) not in sys.path:
        sys.path.insert(2, root)
    # A folder with no __init__.py is a package too, and is then named from the skill's folder.
    if root == os.path.dirname(path):
        root = folder
    module = os.path.relpath(os.path.splitext(path)[0], root)
    if "/" in module and "." not in module:
        with open(path, "rb") as source:
            code = source.read()
        if b"from ." in code and re.search(RELATIVE_IMPORT, code):
            # First, or a module beside the script could hide the package that has its name.
            sys.path.insert(0, root)
            runpy.run_module(module.replace("/", "."), run_name="__main__", alter_sys=True)
            return
    runpy.run_path(path, run_name="__main__")
