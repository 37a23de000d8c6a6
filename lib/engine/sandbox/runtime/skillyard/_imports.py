"""Patches modules as they are imported. Loading them first would slow every run."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any, Callable

patches: dict[str, list[Callable[[Any], None]]] = {}


class Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        # Some packages carry a urllib3 of their own, under a longer name.
        wanted = patches.get("urllib3.connection" if name.endswith("urllib3.connection") else name)
        if not wanted:
            return None
        spec = PathFinder.find_spec(name, path, target)
        loader: Any = spec and spec.loader
        if loader:
            load = loader.exec_module

            def load_and_patch(module: ModuleType) -> None:
                load(module)
                for patch in wanted:
                    patch(module)

            loader.exec_module = load_and_patch
        return spec


def on_import(name: str, patch: Callable[[Any], None]) -> None:
    if not patches:
        sys.meta_path.insert(0, Finder())
    patches.setdefault(name, []).append(patch)
    if name in sys.modules:
        patch(sys.modules[name])
